//! Exports, and links that other versions wrote. Never make `tests/fixtures/format-1` again.

use super::{LINKS, deployment::Deployment, open};
use crate::server::{Server, files, repository, text};
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::{fs, path::PathBuf};

on_both!(
    an_export_of_format_1_imports_and_comes_out_the_same,
    a_damaged_export_adds_no_damaged_link
);

fn fixture(name: &str) -> PathBuf {
    repository().join("tests/fixtures/format-1").join(name)
}

fn export() -> String {
    fs::read_to_string(fixture("export.jsonl")).unwrap()
}

/// Each `ID.json` is what the server answered when the fixture was made.
fn serves_format_1(server: &Server) {
    for file in files(&fixture(""), "json") {
        let id = file.file_stem().unwrap().to_str().unwrap();
        let wanted: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
        let link = text(server.get(&format!("{LINKS}/{id}?inline_text=true")));
        let link: Value = serde_json::from_str(&link).unwrap();
        for (field, value) in wanted.as_object().unwrap() {
            assert_eq!(link[field].to_string(), value.to_string(), "{field} of {id}");
        }
        // The page and the command line read it into today's types.
        for (n, step) in open(server, id).trace.steps.iter().enumerate() {
            let text = text(server.get(&format!("{LINKS}/{id}/steps/{n}")));
            assert_eq!(step.text.as_deref(), Some(&*text));
        }
        for path in [format!("/s/{id}"), format!("/api/v1/traces/{id}")] {
            assert_eq!(server.get(&path).status(), 200);
        }
    }
}

#[test]
fn a_database_of_format_1_opens() {
    serves_format_1(&Server::prepared(|_, data| {
        fs::copy(fixture("links.sqlite"), data.join("links.sqlite")).unwrap();
    }));
}

fn an_export_of_format_1_imports_and_comes_out_the_same(site: Deployment) {
    fs::write(site.path("saved"), format!("\u{feff}{}", export().replace('\n', "\r\n"))).unwrap();
    for counts in ["imported: 3, and already there: 0", "imported: 0, and already there: 3"] {
        let ran = site.links(&["import", "saved"]);
        assert!(ran.status == 0 && ran.stderr.contains(counts), "{}", ran.stderr);
    }
    serves_format_1(&site.server);
    assert!(site.links(&["export"]).stdout == export());
}

fn a_damaged_export_adds_no_damaged_link(site: Deployment) {
    let export = export();
    let before_a_link = &export[..export.find("{\"link\"").unwrap()];
    for (damaged, reason) in [
        ("", "cut short"),
        ("module {}", "did not write this file"),
        (before_a_link, "cut short"),
        (&before_a_link[..before_a_link.len() - 9], "cut short"),
        (&export.replacen("{\"text\":\"", "{\"text\":\" ", 1), "altered"),
        (&export.replacen("\"title\":\"", "\"title\":\" ", 1), "altered"),
        (&export.replacen("\"format\":1", "\"format\":999", 1), "later version"),
    ] {
        fs::write(site.path("damaged"), damaged).unwrap();
        let ran = site.links(&["import", "damaged"]);
        assert!(ran.status == 1 && ran.stderr.contains(reason), "{}", ran.stderr);
    }
    assert!(site.links(&["export"]).stderr.contains("exported: 0"));
}

#[test]
fn fields_that_this_version_lacks_are_served_as_stored() {
    let hash: String = Sha256::digest("x").iter().map(|byte| format!("{byte:02x}")).collect();
    let request = r#"{"quantum":123456789012345678901234567890.5}"#;
    let trace = r#"{"steps":[{"kind":"spir-v"}]}"#;
    let rest = format!(r#""notes":[],"steps":["{hash}"]"#);
    let document =
        format!(r#"{{"format":1,"title":"","request":{request},"trace":{trace},{rest}}}"#);
    let letter = |byte: &u8| b"0123456789abcdefghjkmnpqrstvwxyz"[usize::from(byte % 32)] as char;
    let id: String = Sha256::digest(&document)[..26].iter().map(letter).collect();
    let link = format!(r#"{{"link":{{"id":"{id}","created":0,"document":{document}}}}}"#);
    let head = r#"{"lowerdeck_links":{"format":1}}"#;
    let site = Deployment::sqlite();
    let lines = [head, r#"{"text":"x"}"#, &link, r#"{"end":{"links":1}}"#];
    fs::write(site.path("later"), lines.join("\n")).unwrap();
    assert_eq!(site.links(&["import", "later"]).status, 0);
    let served = text(site.server.get(&format!("{LINKS}/{id}?inline_text=true")));
    assert!(served.contains(request) && served.contains(r#"{"text":"x","kind":"spir-v"}"#));
}
