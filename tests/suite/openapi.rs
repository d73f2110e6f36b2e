//! The OpenAPI document, held against the server that it describes.

use crate::server::{Server, repository, text};
use serde_json::{Value, json};

fn get(server: &Server, path: &str) -> Value {
    serde_json::from_str(&text(server.get(&format!("/api/v1{path}")))).unwrap()
}

#[test]
fn the_file_in_the_docs_is_the_servers() {
    let file = std::fs::read_to_string(repository().join("docs/openapi.json")).unwrap();
    let same =
        serde_json::from_str::<Value>(&file).unwrap() == get(&Server::start(), "/openapi.json");
    assert!(same, "docs/openapi.json is out of date: see docs/internals/development.md");
}

#[test]
fn each_of_its_routes_is_there_and_each_reference_resolves() {
    let server = Server::start();
    let document = get(&server, "/openapi.json");
    for (path, methods) in document["paths"].as_object().unwrap() {
        let path = format!("/api/v1{}", path.replace(['{', '}'], ""));
        let answer =
            if methods["post"].is_null() { server.get(&path) } else { server.post(&path, "") };
        assert_ne!(answer.status(), 405, "{path}");
        assert!(!text(answer).contains("no such route"), "{path}");
    }
    for reference in document.to_string().split("\"$ref\":\"#").skip(1) {
        let pointer = reference.split('"').next().unwrap();
        assert!(document.pointer(pointer).is_some(), "{pointer}");
    }
}

#[test]
fn it_knows_each_field_of_a_real_trace() {
    let server = Server::start();
    let schemas = get(&server, "/openapi.json")["components"]["schemas"].take();
    let trace =
        json!(server.compile(json!({"kernel": "abs", "run": {"inputs": [{"data": [-1]}]}})));
    for (name, value) in [("Trace", &trace), ("Step", &trace["steps"][2]), ("Run", &trace["run"])] {
        for field in value.as_object().unwrap().keys() {
            assert!(schemas[name]["properties"].get(field).is_some(), "{name}.{field}");
        }
    }
}
