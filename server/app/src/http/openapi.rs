//! The API as an OpenAPI document. Its schemas come from the types of `lowerdeck_api`.

use lowerdeck_api::{
    Candidates, ErrorBody, Folds, KernelList, Occurrences, OptCommand, PassList, Progress,
    Provenance, Request, Roofline, Times, ToolchainList, Trace,
    agreement::{Agreement, Changes},
    browser::{self, Kind},
    lesson::{Answer, Lesson, LessonList, Tour, Verdict},
    link::{Deleted, KeptElements, Link, LinkAddress, LinkKey, NewLink},
    question::{Answered, Bisection, Comparison, Line, MadeTest, Question, Reduction, TestReport},
    study::{Offers, Plot, Speed, StudyRequest, Sweep},
    tune::Tune,
    workers::WorkerList,
};
use schemars::{JsonSchema, SchemaGenerator, generate::SchemaSettings};
use serde_json::{Map, Value, json};

/// An OpenAPI `content`.
type Content = fn(&mut SchemaGenerator) -> Value;

fn json<T: JsonSchema>(types: &mut SchemaGenerator) -> Value {
    json!({"application/json": {"schema": types.subschema_for::<T>()}})
}

fn lines<T: JsonSchema>(types: &mut SchemaGenerator) -> Value {
    json!({super::answer::NDJSON: {"schema": types.subschema_for::<T>()}})
}

fn text(_: &mut SchemaGenerator) -> Value {
    json!({"text/plain": {"schema": {"type": "string"}}})
}

fn zip(_: &mut SchemaGenerator) -> Value {
    json!({"application/zip": {}})
}

fn bytes(_: &mut SchemaGenerator) -> Value {
    json!({"application/octet-stream": {}})
}

/// A route with its query, what it gives, its body and its answer.
#[rustfmt::skip]
const POSTS: &[(&str, &str, Content, Content)] = &[
    ("/compile", "Compile, and run if asked", json::<Request>, json::<Trace>),
    ("/compile/stream", "The same, with a line for each step", json::<Request>, lines::<Progress>),
    ("/studies", "What each study would make of a run", json::<StudyRequest>, json::<Offers>),
    ("/plot", "A function over a range, and its error", json::<StudyRequest>, json::<Plot>),
    ("/speed", "A run's rates, beside a copy's", json::<StudyRequest>, json::<Speed>),
    ("/sweep", "Time each tile size and unroll factor", json::<StudyRequest>, json::<Sweep>),
    ("/sweep/stream", "The same, with a line for each point", json::<StudyRequest>, lines::<Sweep>),
    ("/tune", "Search the sizes of a transform script", json::<StudyRequest>, json::<Tune>),
    ("/tune/stream", "The same, with a line for each try", json::<StudyRequest>, lines::<Tune>),
    ("/bisect", "The pass that changes the answer", json::<Question>, json::<Answered<Bisection>>),
    ("/bisect/stream", "The same, with its headway", json::<Question>, lines::<Line<Bisection>>),
    ("/compare", "Two programs on the same inputs", json::<Question>, json::<Answered<Comparison>>),
    ("/compare/stream", "The same, with its headway", json::<Question>, lines::<Line<Comparison>>),
    ("/reduce", "A failure, made small", json::<Question>, json::<Answered<Reduction>>),
    ("/reduce/stream", "The same, with its headway", json::<Question>, lines::<Line<Reduction>>),
    ("/test", "The verdict on a lit file", json::<Question>, json::<Answered<TestReport>>),
    ("/test/stream", "The same, with its headway", json::<Question>, lines::<Line<TestReport>>),
    ("/make-test", "A lit file that checks a step", json::<Question>, json::<MadeTest>),
    ("/compile/bytes", "Compile and run, with tensors as bytes", bytes, bytes),
    ("/bytecode/text?toolchain", "A file of MLIR's bytecode as text", bytes, text),
    ("/graphs/text", "A binary GraphDef as a text proto", bytes, text),
    ("/links", "Freeze a trace as a link", json::<NewLink>, json::<LinkAddress>),
    ("/links/{id}/delete", "Delete a link, by its key", json::<LinkKey>, json::<Deleted>),
    ("/lessons/{id}/exercises/{n}", "Check an answer", json::<Answer>, json::<Verdict>),
    ("/ods", "Run TableGen on a text", json::<browser::OdsRequest>, json::<browser::OdsResult>),
];

/// A parameter with a `!` is required.
#[rustfmt::skip]
const GETS: &[(&str, &str, Content)] = &[
    ("/kernels", "The built-in templates", json::<KernelList>),
    ("/passes?explained", "Every pass, with its options", json::<PassList>),
    ("/roofline", "The most that a worker computes and moves in a second", json::<Roofline>),
    ("/toolchains", "The programs that can run passes", json::<ToolchainList>),
    ("/toolchains/{name}/passes", "The passes of one of them", json::<PassList>),
    ("/workers", "The workers that run jobs", json::<WorkerList>),
    ("/traces/{id}", "A trace again", json::<Trace>),
    ("/traces/{id}/steps/{n}", "A step's text", text),
    ("/traces/{id}/steps/{n}/provenance?line!", "An op's relatives", json::<Provenance>),
    ("/traces/{id}/steps/{n}/candidates", "The passes that change a step", json::<Candidates>),
    ("/traces/{id}/steps/{n}/folds?shapes!", "The lines to pass over", json::<Folds>),
    ("/traces/{id}/find?text!&word", "Where each step has a text", json::<Occurrences>),
    ("/traces/{id}/archive", "The steps as files, with a reproducer", zip),
    ("/traces/{id}/command", "The same steps, from mlir-opt", json::<OptCommand>),
    ("/traces/{id}/agreement?with!&rtol&atol", "How another run agrees", json::<Agreement>),
    ("/traces/{id}/changes?with!&rtol&atol", "How a later trace differs", json::<Changes>),
    ("/traces/{id}/times?with!", "Each pass's time, beside another trace's", json::<Times>),
    ("/links/{id}?inline_text", "A link, as it was shared", json::<Link>),
    ("/links/{id}/steps/{n}", "The text of a link's step", text),
    ("/links/{id}/elements", "The tensors that a link summarises", json::<KeptElements>),
    ("/lessons", "The lessons, with their examples", json::<LessonList>),
    ("/lessons/{id}", "A lesson's text", json::<Lesson>),
    ("/lessons/{id}/examples/{n}", "An example, compiled and run", json::<Tour>),
    ("/index", "The state of the index", json::<browser::IndexStatus>),
    ("/search?q!&limit&kind", "Search the index", json::<browser::SearchResults>),
    ("/names", "The names of all ops and passes", json::<browser::Names>),
    ("/cards/{name}?within", "An op, as IR names it", json::<browser::OpCard>),
    ("/examples/{record}/{n}", "An example, ready to compile", json::<browser::Example>),
    ("/files", "The indexed trees", json::<browser::Browsed>),
    ("/files/{path}?raw", "A folder or a file; with `raw`, its text", json::<browser::Browsed>),
    ("/lines/{path}?from&to", "A file's lines, coloured and linked", json::<browser::Lines>),
    ("/symbol/{path}?line!&column!", "The name at a place", json::<browser::SymbolCard>),
    ("/uses/{path}?line!&column!&in", "The uses of that name", json::<browser::Uses>),
    ("/outline/{path}?q", "The items of a file whose names hold `q`", json::<Vec<browser::OutlineItem>>),
    ("/pairs/{path}?line!&of", "Which TableGen made which C++", json::<browser::Pairing>),
];

const NUMBERS: [&str; 6] = ["n", "line", "column", "from", "to", "limit"];
const FRACTIONS: [&str; 2] = ["rtol", "atol"];
const SWITCHES: [&str; 4] = ["word", "inline_text", "raw", "explained"];

fn parameter(name: &str, place: &str, required: bool) -> Value {
    let kinds = [(&NUMBERS[..], "integer"), (&FRACTIONS, "number"), (&SWITCHES, "boolean")];
    let kind = kinds
        .into_iter()
        .find(|(names, _)| names.contains(&name))
        .map_or("string", |(_, kind)| kind);
    json!({"name": name, "in": place, "required": required, "schema": {"type": kind}})
}

struct Document {
    types: SchemaGenerator,
    paths: Map<String, Value>,
}

impl Document {
    fn add(&mut self, route: &str, summary: &str, body: Option<Content>, answer: Content) {
        let (path, query) = route.split_once('?').unwrap_or((route, ""));
        let in_path = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let in_query = query.split_terminator('&');
        let parameters: Vec<_> = (in_path.map(|name| parameter(name, "path", true)))
            .chain(
                in_query.map(|it| parameter(it.trim_end_matches('!'), "query", it.ends_with('!'))),
            )
            .collect();
        let refusal = json::<ErrorBody>(&mut self.types);
        let mut operation = json!({
            "summary": summary,
            "parameters": parameters,
            "responses": {
                "200": {"description": summary, "content": answer(&mut self.types)},
                "default": {"description": "A refusal", "content": refusal},
            },
        });
        if let Some(body) = body {
            operation["requestBody"] = json!({"required": true, "content": body(&mut self.types)});
        }
        let method = if body.is_some() { "post" } else { "get" };
        self.paths.insert(path.into(), json!({method: operation}));
    }
}

pub fn document() -> Value {
    let settings = SchemaSettings::draft2020_12();
    let types = settings.with(|it| it.definitions_path = "/components/schemas".into()).into();
    let mut api = Document { types, paths: Map::new() };
    POSTS
        .iter()
        .for_each(|&(route, summary, body, answer)| api.add(route, summary, Some(body), answer));
    GETS.iter().for_each(|&(route, summary, answer)| api.add(route, summary, None, answer));
    use Kind::{Attribute, Dialect, Interface, Op, Pass, Record, Trait, Type};
    for kind in [Op, Dialect, Type, Attribute, Interface, Trait, Pass, Record] {
        let folder = kind.folder().unwrap_or_default();
        let summary = format!("One of the {folder}");
        api.add(&format!("/{folder}/{{name}}"), &summary, None, json::<browser::RecordPage>);
        if !matches!(kind, Pass | Record) {
            api.add(
                &format!("/{folder}"),
                &format!("All {folder}"),
                None,
                json::<browser::RecordList>,
            );
        }
    }
    json!({
        "openapi": "3.1.0",
        "info": {"title": "Lowerdeck", "version": env!("CARGO_PKG_VERSION")},
        // Relative to this document, which a proxy may have moved.
        "servers": [{"url": "."}],
        "security": [{}, {"token": []}],
        "paths": api.paths,
        "components": {
            "schemas": api.types.take_definitions(true),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    })
}
