//! A state as the query and the fragment of an address. `docs/reference/page.md` lists the parameters.

use super::{
    Catalog, EXAMPLES, Origin, State,
    fields::{self, FIELDS},
    rewrites::is_starter,
};
use crate::{packing, visit::LONG};
use lowerdeck_api::Rewrites;

/// A long pipeline or input moves to the fragment, which no server sees or limits.
const MAX_QUERY: usize = 2000;

/// Why an address that names a source of someone's own gives none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lack {
    TooLong,
    Damaged,
}

#[derive(Default)]
pub struct Reading {
    pub state: State,
    /// What had to be left out of the state.
    pub faults: Vec<String>,
    /// The source is then empty.
    pub lack: Option<Lack>,
}

/// From `?` on. With no catalog it spells out even a built-in text, which a release may change.
pub fn write(state: &State, catalog: Option<&'static Catalog>) -> String {
    let origin = catalog.and_then(|catalog| catalog.origin_of(&state.program.source));
    let base = origin.map(Origin::state).unwrap_or_default();
    let mut query = form_urlencoded::Serializer::new(String::new());
    query.extend_pairs(origin.map(Origin::parameter));
    for field in FIELDS.iter().filter(|field| (field.get)(state) != (field.get)(&base)) {
        query.append_pair(field.key, &(field.get)(state));
    }
    for (index, text) in
        state.call.inputs.iter().filter(|(n, t)| base.call.inputs.get(n) != Some(t))
    {
        query.append_pair(&format!("in{}", index + 1), text);
    }
    let (mut query, mut fragment) = (query.finish(), Vec::new());
    if query.len() > MAX_QUERY {
        fragment.push(std::mem::take(&mut query));
    }
    if origin.is_none() && !state.is_log() {
        fragment.push(format!("source={}", packing::pack(&state.program.source)));
    }
    let is_own = |it: &&Rewrites| catalog.is_none() || !is_starter(it);
    if let Some(own) = state.program.options.rewrites.as_ref().filter(is_own) {
        fragment.push(format!("script={}", packing::pack(&own.text)));
    }
    if let Some(baseline) = &state.baseline {
        let address = write(&baseline.clone().into(), catalog);
        let escaped: String = form_urlencoded::byte_serialize(address.as_bytes()).collect();
        fragment.push(format!("with={escaped}"));
    }
    let hash = if fragment.is_empty() { "" } else { "#" };
    format!("?{query}{hash}{}", fragment.join("&"))
}

pub fn is_bare(address: &str) -> bool {
    address.trim_matches(['?', '#']).is_empty()
}

pub fn read(address: &str, catalog: &'static Catalog) -> Reading {
    let parameters = parameters(address);
    let mut reading = read_one(&parameters, catalog);
    let other = form_urlencoded::parse(parameters.as_bytes()).find(|it| it.0 == "with");
    if let Some((_, address)) = other {
        let Reading { state, faults, lack } = read_one(&self::parameters(&address), catalog);
        reading.state.baseline = Some(state.program);
        reading.faults.extend(faults);
        reading.faults.extend(lack.map(|_| "A in the address is damaged or cut short.".into()));
    }
    reading
}

fn parameters(address: &str) -> String {
    address.trim_start_matches('?').replacen('#', "&", 1)
}

fn read_one(parameters: &str, catalog: &'static Catalog) -> Reading {
    let pairs = || form_urlencoded::parse(parameters.as_bytes());
    let start = pairs().find(|it| ["source", "example", "kernel", "log"].contains(&&*it.0));
    let mut reading = Reading::default();
    match start.as_ref().map(|(key, value)| (&**key, &**value)) {
        _ if pairs().any(|it| it.0 == LONG) => reading.lack = Some(Lack::TooLong),
        Some(("source", packed)) => match packing::unpack(packed) {
            Some(source) => reading.state.program.source = source.into(),
            None => reading.lack = Some(Lack::Damaged),
        },
        Some(("log", _)) => {}
        Some((key, name)) => match catalog.find(key, name) {
            Some(origin) => reading.state = origin.state(),
            None => {
                let faults = vec![format!("There is no {key} `{name}`.")];
                return Reading { state: EXAMPLES[0].state(), faults, lack: None };
            }
        },
        None => reading.state = EXAMPLES[0].state(),
    }
    if reading.lack.is_none() {
        reading.faults = fields::apply(parameters, &mut reading.state);
    }
    reading
}
