//! IR to read: a text, or its diff from another, inline or side by side.

use super::Review;
use crate::code::{TextView, derived_rows, heat_rows, units};
use leptos::{html::Div, prelude::*};
use lowerdeck_api::{Derived, Fold, LineShare};
use lowerdeck_listing::{Diff, Lines, Row, Rows, Side, Syntax};
use lowerdeck_wire::Lit;
use std::{cell::RefCell, collections::HashMap, iter, ops::Range, rc::Rc, sync::Arc};

/// Up to this width a diff is one column.
const PHONE_PX: f64 = 700.0;

#[derive(Clone, PartialEq)]
pub struct Shown {
    /// A text that follows one of the same name opens at the same line.
    pub name: String,
    pub text: Arc<str>,
    pub syntax: Syntax,
    /// From an older text to this one.
    pub diff: Option<Arc<Diff>>,
}

#[derive(Clone, PartialEq)]
pub struct Light {
    /// A text that is shown alone is the new one.
    pub side: Side,
    /// From 1.
    pub line: usize,
    /// None for the whole line.
    pub bytes: Option<Range<usize>>,
    pub class: &'static str,
}

#[derive(Clone, Default, PartialEq)]
pub struct Lights {
    pub lit: Vec<Light>,
    /// A line of the new text to bring into sight.
    pub sight: Option<usize>,
}

/// What a click, or Enter, was on.
pub struct Chosen {
    pub side: Side,
    pub line: usize,
    pub value: Option<String>,
}

/// What is on screen, to tell what the next change is.
struct Drawn {
    shown: Shown,
    /// Whether it is split, and whether it wraps.
    layout: [bool; 2],
    sight: Option<usize>,
    lines: Option<Lines>,
}

#[component]
pub fn IrView(
    label: &'static str,
    #[prop(into)] shown: Signal<Option<Shown>>,
    #[prop(into)] side_by_side: Signal<bool>,
    #[prop(into)] wrap: Signal<bool>,
    #[prop(into, optional)] lights: Signal<Lights>,
    /// For a hover on the ops of the new text.
    #[prop(into, optional)]
    derived: Signal<Vec<Derived>>,
    /// For the gutter of the new text: where a run's time went.
    #[prop(into, optional)]
    shares: Signal<Vec<LineShare>>,
    /// Of the text that is shown, unless that is a diff.
    #[prop(into, optional)]
    folds: Signal<Vec<Fold>>,
    #[prop(into, optional)] on_choose: Option<Callback<Chosen>>,
    #[prop(default = None)] review: Option<Review>,
) -> impl IntoView {
    let [old, new] = [(); 2].map(|()| NodeRef::<Div>::new());
    let shown = Memo::new(move |_| shown.get());
    let measure = || window().inner_width().ok().and_then(|it| it.as_f64()) > Some(PHONE_PX);
    let has_room = RwSignal::new(measure());
    let listener = window_event_listener_untyped("resize", move |_| has_room.set(measure()));
    on_cleanup(|| listener.remove());
    let is_split = Memo::new(move |_| {
        side_by_side.get()
            && has_room.get()
            && shown.read().as_ref().is_some_and(|it| it.diff.is_some())
    });
    Effect::new(move || {
        let (Some(old), Some(new)) = (old.get(), new.get()) else { return };
        let views = [TextView::new(&old, &format!("{label} before")), TextView::new(&new, label)];
        views[0].scroll_with(&views[1]);
        let [old, new] = views.map(|view| Column::new(view, on_choose));
        let (mut before, mut folded) = (None::<Drawn>, Vec::new());
        Effect::new(move || {
            let (Some(shown), lights) = (shown.get(), lights.read()) else { return };
            let (layout @ [is_split, _], sight) = ([is_split.get(), wrap.get()], lights.sight);
            let lines = review.and_then(|it| it.lines.get());
            let before = before.replace(Drawn { shown: shown.clone(), layout, sight, lines });
            // After an edit, a person wants to see what became of the lines that they were reading.
            let kept = before.filter(|it| {
                (&it.shown.name, it.shown.diff.is_some(), it.layout[0])
                    == (&shown.name, shown.diff.is_some(), is_split)
            });
            // A selection must outlast a change of the lights.
            let is_same = kept.as_ref().is_some_and(|it| it.shown == shown && it.layout == layout);
            if !is_same {
                show([&old, &new], &shown, layout, kept.is_some());
                // Notes would put the two sides out of level.
                review.inspect(|it| it.attach(&new.view, new.rows.borrow().clone(), !is_split));
            }
            // What a reader has unfolded stays so.
            let folds = if shown.diff.is_none() { folds.get() } else { Vec::new() };
            let refolds = is_same && folds != folded;
            if refolds {
                new.view.keep_place();
            }
            if !is_same || refolds {
                new.view.fold(&folds);
                folded = folds;
            }
            let rows = new.rows.borrow();
            let rows = Rows(rows.as_deref());
            new.view.derive(&derived_rows(&derived.read(), &|op| rows.exactly(op.line)));
            new.view.heat(&heat_rows(&shares.read(), &|line| rows.exactly(line)));
            let picked = lines.map_or(0..0, |lines| rows.of(lines));
            old.light(&shown, &lights.lit, 0..0);
            new.light(&shown, &lights.lit, picked.clone());
            // A diff may have left the line out, and then stays at its top.
            let sight_row = || rows.exactly(sight?);
            let note_row = || Some(rows.nearest(review?.notes.read_untracked().first()?.line));
            let is_led_to = |lines| review.is_some_and(|it| !it.was_picked(lines));
            let row = match &kept {
                None => picked.clone().next().or_else(sight_row).or_else(note_row),
                Some(it) if it.lines != lines && lines.is_some_and(is_led_to) => Some(picked.start),
                Some(_) if refolds => picked.clone().next().or_else(sight_row),
                Some(it) => sight_row().filter(|_| is_same && it.sight != sight),
            };
            row.into_iter().for_each(|row| new.view.reveal(row, kept.is_none()));
        });
    });
    view! {
        <div class="ir-view" class:split=move || is_split.get()>
            <div class="viewer-before" node_ref=old />
            <div class="viewer" node_ref=new />
        </div>
    }
}

fn show([old, new]: [&Column; 2], shown: &Shown, [is_split, wrap]: [bool; 2], keep_place: bool) {
    old.view.wrap(wrap);
    new.view.wrap(wrap);
    let Some(diff) = &shown.diff else {
        old.rows.replace(Some(Rc::new([])));
        new.rows.replace(None);
        return new.view.show_text(&shown.text, shown.syntax, keep_place);
    };
    let mut sides = if is_split { diff.side_by_side() } else { [Vec::new(), diff.inline()] };
    if let ([left, right], true) = (&mut sides, wrap) {
        left.iter_mut().zip(right).for_each(|(left, right)| pad_alike([left, right]));
    }
    let last = sides.iter().flatten().filter_map(|row| Some(row.line?.1)).max();
    let digits = last.unwrap_or(0).to_string().len();
    for (column, rows) in [old, new].into_iter().zip(sides) {
        let rows = Rc::<[Row]>::from(rows);
        column.rows.replace(Some(rows.clone()));
        column.view.show_rows(rows, digits, shown.syntax, keep_place);
    }
}

/// Lines of one length wrap alike, which keeps the two sides level.
fn pad_alike(rows: [&mut Row; 2]) {
    let lengths = [0, 1].map(|side| {
        rows[side].text = rows[side].text.replace('\t', " ");
        rows[side].text.chars().count()
    });
    for (row, length) in rows.into_iter().zip(lengths) {
        row.text.extend(iter::repeat_n(' ', lengths[0].max(lengths[1]) - length));
    }
}

struct Column {
    view: TextView,
    /// None while it shows a whole text.
    rows: Rc<RefCell<Option<Rc<[Row]>>>>,
}

impl Column {
    fn new(view: TextView, on_choose: Option<Callback<Chosen>>) -> Self {
        let column = Self { view, rows: Rc::default() };
        if let Some(on_choose) = on_choose {
            let rows = column.rows.clone();
            column.view.on_choose(move |index, value| {
                let line = match &*rows.borrow() {
                    Some(rows) => rows.get(index).and_then(|row| row.line),
                    None => Some((Side::New, index + 1)),
                };
                if let Some((side, line)) = line {
                    on_choose.run(Chosen { side, line, value });
                }
            });
        }
        column
    }

    fn light(&self, shown: &Shown, lights: &[Light], picked: Range<usize>) {
        let picked = picked.map(|row| Lit { row, class: "related picked", part: None });
        if lights.is_empty() {
            return self.view.light(&picked.collect::<Vec<_>>());
        }
        let rows = self.rows.borrow();
        let lines: HashMap<(Side, usize), (usize, &str)> = match &*rows {
            Some(rows) => (rows.iter().enumerate())
                .filter_map(|(index, row)| Some((row.line?, (index, &*row.text))))
                .collect(),
            None => shown.text.lines().enumerate().map(|it| ((Side::New, it.0 + 1), it)).collect(),
        };
        let lit = lights.iter().filter_map(|light| -> Option<Lit> {
            let &(row, text) = lines.get(&(light.side, light.line))?;
            let part = light.bytes.as_ref().map(|it| [it.start, it.end].map(|at| units(text, at)));
            part.is_none_or(|[from, to]| from < to).then_some(Lit { row, class: light.class, part })
        });
        self.view.light(&lit.chain(picked).collect::<Vec<_>>());
    }
}

impl Drop for Column {
    fn drop(&mut self) {
        self.view.close();
    }
}
