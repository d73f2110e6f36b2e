//! What of a state is a person's own, and so is kept as a draft.

use super::{
    Catalog, Origin, Program, State, address,
    passes::{FIRST_PIPELINE, PLAIN},
    rewrites::is_starter,
};
use crate::{
    drafts::{self, Work},
    inputs, packing, units,
};
use lowerdeck_api::Target;

/// Format 1 had one draft: its address on a line, and then the source if the address lacked it.
pub const FORMAT_1_KEY: &str = "lowerdeck.draft";

/// The texts that are not built in, and that no control would bring back.
fn own_texts<'a>(state: &'a State, catalog: &'static Catalog) -> Vec<&'a str> {
    let base_of =
        |it: &Program| catalog.origin_of(&it.source).map(Origin::state).unwrap_or_default();
    let mut texts = Vec::new();
    for program @ Program { source, options } in state.baseline.iter().chain([&state.program]) {
        let base = base_of(program).program;
        let rewrites = options.rewrites.as_ref().filter(|it| !is_starter(it));
        let pipeline = options.pipeline.as_deref().filter(|&it| {
            ![Some(FIRST_PIPELINE), Some(PLAIN), base.options.pipeline.as_deref()]
                .contains(&Some(it))
                && !is_quoted_from(source, it)
        });
        let source = Some(&**source).filter(|it| **it != *base.source);
        texts.extend([source, rewrites.map(|it| &*it.text), pipeline].into_iter().flatten());
    }
    let given = base_of(&state.program).call.inputs;
    let inputs = state.call.inputs.iter().filter(|(n, text)| given.get(n) != Some(text));
    texts.extend(inputs.map(|it| it.1.as_str()).filter(|text| inputs::fill_of(text).is_none()));
    texts.retain(|text| !text.trim().is_empty());
    texts
}

/// Whether the source has these words in this order, as it has those of its `RUN:` line.
fn is_quoted_from(source: &str, text: &str) -> bool {
    let mut words = text.split_whitespace();
    words.clone().count() > 1
        && words.try_fold(source, |rest, word| Some(rest.split_once(word)?.1)).is_some()
}

pub fn is_own(state: &State, catalog: &'static Catalog) -> bool {
    !own_texts(state, catalog).is_empty()
}

pub fn loses_text(before: &State, after: &State, catalog: &'static Catalog) -> bool {
    let kept = own_texts(after, catalog);
    own_texts(before, catalog).iter().any(|text| !kept.contains(text))
}

/// Whether one edit took away most of the source, the rewrites or the pipeline.
pub fn is_written_over(before: &Program, after: &Program) -> bool {
    fn texts(Program { source, options }: &Program) -> [&str; 3] {
        let rewrites = options.rewrites.as_ref().map_or("", |it| &it.text);
        [source, rewrites, options.pipeline.as_deref().unwrap_or_default()]
    }
    texts(before).into_iter().zip(texts(after)).any(|(old, new)| drafts::is_written_over(old, new))
}

/// All that is compiled and run, but for the source.
pub fn settings(state: &State) -> String {
    let work = State {
        program: Program { source: "".into(), ..state.program.clone() },
        call: state.call.clone(),
        baseline: state.baseline.clone(),
        ..State::default()
    };
    address::write(&work, None)
}

/// `content` is the state's address, with every text spelled out.
pub fn work(state: &State, content: String) -> Work<'_> {
    let options = &state.program.options;
    let remarks = [
        options.elem_type.map(|it| it.to_string()),
        (options.target == Target::Gpu).then(|| "gpu".into()),
        options.rewrites.as_ref().map(|_| "rewrites".into()),
        state.baseline.as_ref().map(|_| "a comparison".into()),
        (!state.call.inputs.is_empty()).then(|| units::count(state.call.inputs.len(), "input")),
        options.pipeline.clone(),
    ];
    let remark = remarks.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    Work { text: &state.program.source, settings: settings(state), remark, content }
}

/// What format 1 stored at [`FORMAT_1_KEY`], unless it is damaged.
pub fn of_format_1(stored: &str, catalog: &'static Catalog) -> Option<State> {
    let address = match stored.split_once('\n')? {
        (address, "") => address.to_owned(),
        (address, source) => {
            format!("source={}&{}", packing::pack(source), address.trim_start_matches('?'))
        }
    };
    let address::Reading { state, lack, .. } = address::read(&address, catalog);
    lack.is_none().then_some(state)
}
