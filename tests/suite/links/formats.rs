//! Exports, and links that other versions wrote. Never make one of `tests/fixtures` again.

use super::{LINKS, deployment::Deployment, open};
use crate::{
    comparing::agreement,
    server::{Server, files, repository, text},
};
use lowerdeck_api::agreement::Verdict;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::{fs, path::PathBuf};

on_both!(
    an_export_of_each_format_imports_and_comes_out_the_same,
    a_damaged_export_adds_no_damaged_link
);

/// With how many links each has. The middle two have one output of 65,537 elements, and the last
/// has its two runs in pieces, which are far shorter than a server makes them.
const FORMATS: [(&str, usize); 4] =
    [("format-1", 3), ("format-1-large", 1), ("format-2", 1), ("format-2-pieces", 1)];

fn fixture(format: &str) -> PathBuf {
    repository().join("tests/fixtures").join(format)
}

fn export(format: &str) -> String {
    fs::read_to_string(fixture(format).join("export.jsonl")).unwrap()
}

fn server_of(format: &str) -> Server {
    Server::prepared(|_, data| {
        fs::copy(fixture(format).join("links.sqlite"), data.join("links.sqlite")).unwrap();
    })
}

/// Each `ID.json` is what the server answered when the fixture was made.
fn serves(server: &Server, format: &str) {
    for file in files(&fixture(format), "json") {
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
fn a_database_of_each_format_opens() {
    FORMATS.iter().for_each(|(format, _)| serves(&server_of(format), format));
}

#[test]
fn a_verdict_on_a_link_goes_as_far_as_its_format_keeps() {
    for (format, verdicts) in [
        ("format-1-large", [Verdict::Unknown, Verdict::Unknown]),
        ("format-2", [Verdict::Same, Verdict::Different]),
    ] {
        let (server, file) = (server_of(format), files(&fixture(format), "json").remove(0));
        let id = file.file_stem().unwrap().to_str().unwrap();
        let request = open(&server, id).request;
        // Two elements change places, which no figure of a summary shows.
        let swap = "%i = arith.constant 5000 : index
            %j = arith.constant 5001 : index
            %a = tensor.extract %x[%i] : tensor<?xi8>
            %b = tensor.extract %x[%j] : tensor<?xi8>
            %y = tensor.insert %b into %x[%i] : tensor<?xi8>
            %z = tensor.insert %a into %y[%j] : tensor<?xi8>
            return %z";
        let found = ["return %x", swap].map(|body| {
            let source = request.source.as_ref().unwrap().replace("return %x", body);
            agreement(
                &server,
                id,
                &server.compile(json!({"source": source, "run": request.run})).id,
            )
        });
        assert_eq!(found.each_ref().map(|it| it.verdict), verdicts, "{found:?}");
        let words = match format {
            "format-2" => "2 of 65,537 elements differ. The worst is at [5000]",
            _ => "only the first 1,024 of 65,537 elements are kept in A",
        };
        assert!(found[1].findings[0].text.contains(words), "{found:?}");
    }
}

fn an_export_of_each_format_imports_and_comes_out_the_same(site: Deployment) {
    for (format, count) in FORMATS {
        let saved = format!("\u{feff}{}", export(format).replace('\n', "\r\n"));
        fs::write(site.path("saved"), saved).unwrap();
        for (new, old) in [(count, 0), (0, count)] {
            let ran = site.links(&["import", "saved"]);
            let counts = format!("imported: {new}, and already there: {old}");
            assert!(ran.status == 0 && ran.stderr.contains(&counts), "{}", ran.stderr);
        }
        serves(&site.server, format);
        assert!(site.links(&["export"]).stdout == export(format));
        for file in files(&fixture(format), "json") {
            let id = file.file_stem().unwrap().to_str().unwrap();
            assert_eq!(site.links(&["delete", id]).status, 0);
        }
    }
}

fn a_damaged_export_adds_no_damaged_link(site: Deployment) {
    let export = export("format-1");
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
