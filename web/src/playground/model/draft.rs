//! What of a state is a person's own, and so is kept as a draft.

use super::{
    Catalog, Origin, State, address, inputs,
    passes::{FIRST_PIPELINE, PLAIN},
    rewrites::is_starter,
};
use crate::{
    site::{
        self,
        drafts::{self, Drafts, Work},
    },
    units,
};
use lowerdeck_api::Target;

/// Format 1 had one draft: its address on a line, and then the source if the address lacked it.
const FORMAT_1_KEY: &str = "lowerdeck.draft";

/// The texts that are not built in, and that no control would bring back.
fn own_texts<'a>(state: &'a State, catalog: &'static Catalog) -> Vec<&'a str> {
    let base = catalog.origin_of(&state.source).map(Origin::state).unwrap_or_default();
    let source = Some(&*state.source).filter(|it| **it != *base.source);
    let rewrites = state.options.rewrites.as_ref().filter(|it| !is_starter(it));
    let pipeline = state.options.pipeline.as_deref().filter(|&it| {
        ![Some(FIRST_PIPELINE), Some(PLAIN), base.options.pipeline.as_deref()].contains(&Some(it))
            && !is_quoted_from(&state.source, it)
    });
    let inputs = state.inputs.iter().filter(|(n, text)| base.inputs.get(n) != Some(text));
    let inputs = inputs.map(|it| it.1.as_str()).filter(|text| inputs::fill_of(text).is_none());

    let mut texts = state.baseline.as_ref().map(|it| own_texts(it, catalog)).unwrap_or_default();
    texts.extend([source, rewrites.map(|it| &*it.text), pipeline].into_iter().flatten());
    texts.extend(inputs);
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
pub fn is_written_over(before: &State, after: &State) -> bool {
    fn texts(State { source, options, .. }: &State) -> [&str; 3] {
        let rewrites = options.rewrites.as_ref().map_or("", |it| &it.text);
        [source, rewrites, options.pipeline.as_deref().unwrap_or_default()]
    }
    texts(before).into_iter().zip(texts(after)).any(|(old, new)| drafts::is_written_over(old, new))
}

/// All that is compiled and run, but for the source.
pub fn settings(state: &State) -> String {
    let work = State {
        options: state.options.clone(),
        entry: state.entry.clone(),
        inputs: state.inputs.clone(),
        repeat: state.repeat,
        threads: state.threads,
        simulate: state.simulate,
        skips_checks: state.skips_checks,
        baseline: state.baseline.clone(),
        ..State::default()
    };
    address::write(&work, None)
}

/// `content` is the state's address, with every text spelled out.
pub fn work(state: &State, content: String) -> Work<'_> {
    let options = &state.options;
    let remarks = [
        options.elem_type.map(|it| it.to_string()),
        (options.target == Target::Gpu).then(|| "gpu".into()),
        options.rewrites.as_ref().map(|_| "rewrites".into()),
        state.baseline.as_ref().map(|_| "a comparison".into()),
        (!state.inputs.is_empty()).then(|| units::count(state.inputs.len(), "input")),
        options.pipeline.clone(),
    ];
    let remark = remarks.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    Work { text: &state.source, settings: settings(state), remark, content }
}

pub fn inherit(drafts: Drafts, catalog: &'static Catalog) {
    let Some(stored) = drafts::stored(FORMAT_1_KEY) else { return };
    let Some((address, source)) = stored.split_once('\n') else { return };
    let address = match source {
        "" => address.to_owned(),
        _ => format!("source={}&{}", site::pack(source), address.trim_start_matches('?')),
    };
    let address::Reading { state, lack, .. } = address::read(&address, catalog);
    if lack.is_none() {
        drafts.inherit(FORMAT_1_KEY, &work(&state, address::write(&state, None)));
    }
}
