//! What an address names in a link. `docs/reference/sharing.md` lists the parameters.

use crate::{
    trace::{Compiled, Look, Toggle, View, Viewing, steps},
    visit::Visit,
};
use lowerdeck_api::{StepIndex, StepKind, browser::escaped};
use lowerdeck_listing::Lines;

const VIEWS: [(&str, View); 4] = [
    ("graph", View::Graph),
    ("dialects", View::Dialects),
    ("candidates", View::Candidates),
    ("comparison", View::Compare),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    pub viewing: Viewing,
    pub lines: Option<Lines>,
    /// The id of the link to compare with. It is empty until the reader has named one.
    pub other: String,
}

impl Place {
    /// `get` gives a parameter, or an empty text. A step that the link lacks is its opening one.
    pub fn read<'a>(get: &dyn Fn(&str) -> &'a str, link: &Compiled) -> Self {
        let step = |key| get(key).parse().ok().filter(|it| can_show(link, *it));
        let name = get("view").to_ascii_lowercase();
        let view = VIEWS.iter().find(|it| it.0 == name).map_or(View::Ir, |it| it.1);
        let (is_on, is_comparing) = (|key| get(key) == "1", view == View::Compare);
        let against = step("against").filter(|_| !is_comparing);
        let viewing = Viewing {
            step: link.key(step("step").unwrap_or_else(|| opening_step(link))),
            view,
            diff: name == "diff" || is_on("diff"),
            against: against.map(|at| link.key(at)).unwrap_or_default(),
            side_by_side: is_on("split"),
            wrap: get("wrap") != "0",
            unchanged: is_on("unchanged"),
            follow: get("follow").into(),
            whole_word: is_on("word"),
            op: get("op").parse().ok(),
            value: get("value").parse().ok(),
            function: get("function").into(),
        };
        let other = if is_comparing { get("against") } else { "" };
        Self { viewing, lines: get("lines").parse().ok(), other: other.into() }
    }

    /// What the playground showed, in the link that was made of it. A comparison has the other
    /// link's id, and the kind of step that was compared.
    pub fn shared(
        mut viewing: Viewing,
        other: Option<(String, StepKind)>,
        link: &Compiled,
    ) -> Self {
        let all = &link.trace.steps;
        let step = match &other {
            Some((_, kind)) => all.iter().rposition(|step| step.kind <= *kind),
            None => link.find(&viewing.step),
        };
        viewing.step = link.key(step.unwrap_or(0));
        // A link opens on its IR, wrapped for whatever screen it reaches.
        viewing.wrap = true;
        if other.is_none() && matches!(viewing.view, View::Candidates | View::Compare) {
            viewing.view = View::Ir;
        }
        // The line of the chosen op or value, or else of the error in a source that does not parse.
        let spot = viewing.op.iter().chain(&viewing.value).find(|it| it.step == viewing.step);
        let error = link.trace.diagnostics.iter().find(|it| it.is_error() && all.len() == 1);
        let line = spot.map(|spot| spot.line).or_else(|| error?.line);
        let lines = line.map(|line| Lines::between(line, line));
        Self { viewing, lines, other: other.map(|it| it.0).unwrap_or_default() }
    }

    /// From `?` on. A link's steps never change, so they go by number.
    pub fn query(&self, link: &Compiled) -> String {
        let it = &self.viewing;
        let is_comparing = it.view == View::Compare;
        let is_diff = it.diff && !is_comparing;
        let named = VIEWS.iter().find(|view| view.1 == it.view).map(|view| view.0);
        let against = match is_comparing {
            true => self.other.clone(),
            false => shown(steps::exactly(&link.trace.steps, &it.against).filter(|_| is_diff)),
        };
        let switch = |is_on: bool| shown(is_on.then_some("1"));
        let parameters = [
            ("step", shown(link.find(&it.step))),
            ("lines", shown(self.lines)),
            ("view", shown(named.or(is_diff.then_some("diff")))),
            ("diff", switch(is_diff && named.is_some())),
            ("against", against),
            ("split", switch(it.side_by_side && (is_diff || is_comparing))),
            ("wrap", shown((!it.wrap).then_some("0"))),
            ("unchanged", switch(it.unchanged)),
            ("follow", it.follow.clone()),
            ("word", switch(it.whole_word)),
            ("op", shown(it.op.as_ref())),
            ("value", shown(it.value.as_ref())),
            ("function", it.function.clone()),
        ];
        let set = parameters.iter().filter(|it| !it.1.is_empty());
        let set: Vec<_> = set.map(|(key, value)| format!("{key}={}", escaped(value))).collect();
        format!("?{}", set.join("&"))
    }

    pub fn look(&mut self, look: Look) -> Visit {
        let (step, lets_go) = (self.viewing.step.clone(), look == Look::ChooseNothing);
        let splits = look == Look::Flip(Toggle::SideBySide);
        let visit = self.viewing.apply(look);
        self.lines.take_if(|_| lets_go || self.viewing.step != step);
        // No pane makes way for it here, so it is as slight a change as wrapping is.
        if splits { Visit::Same } else { visit }
    }

    /// To a line of a step, in the view that leaves no line out.
    pub fn go_to_line(&mut self, step: String, line: usize) {
        (self.viewing.step, self.viewing.view, self.viewing.diff) = (step, View::Ir, false);
        self.lines = Some(Lines::between(line, line));
    }

    /// To what a step changed.
    pub fn go_to_change(&mut self, step: String) {
        self.lines = None;
        self.viewing.show_change(step);
    }

    /// What to tell a reader whose address names a step that is not there.
    pub fn fault(step: &str, link: &Compiled) -> Option<String> {
        let named = step.parse().ok().filter(|&named| !can_show(link, named))?;
        Some(format!("This link has no step {named} to show; this is {}.", opening_step(link)))
    }
}

fn can_show(link: &Compiled, step: StepIndex) -> bool {
    (link.first()..link.trace.steps.len()).contains(&step)
}

/// Where the first note is, or else the last MLIR.
fn opening_step(link: &Compiled) -> StepIndex {
    link.notes
        .first()
        .map(|note| note.step)
        .or(link.find(steps::LAST))
        .unwrap_or(0)
        .max(link.first())
}

fn shown(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
