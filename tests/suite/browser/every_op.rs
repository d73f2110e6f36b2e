//! Every op against a truth that owes nothing to the index: the headers are scanned as plain text,
//! and `llvm-tblgen` says where each record was defined.

use super::{Browse, installed};
use crate::server::{Server, llvm_tool, repository};
use lowerdeck_api::browser::{RecordList, RecordPage};
use serde::Deserialize;
use std::{
    collections::{BTreeMap, HashMap},
    fs,
    path::{Path, PathBuf},
};

/// Each op's name, with the line of its class.
fn classes_in(header: &str) -> Vec<(String, u32)> {
    let (mut classes, mut class, mut previous) = (Vec::new(), 0, "");
    for (number, line) in (1..).zip(header.lines()) {
        if line.starts_with("class ") && line.contains(" : public ::mlir::Op<") {
            class = number;
        } else if previous.ends_with("StringLiteral getOperationName() {") {
            classes.push((line.split('"').nth(1).unwrap().to_owned(), class));
        }
        previous = line;
    }
    classes
}

fn files_under(folder: &Path, found: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() { files_under(&path, found) } else { found.push(path) }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Record {
    /// `File.td:12`, for the `def` and then for each `defm` outwards.
    #[serde(rename = "!locs")]
    places: Vec<String>,
    op_name: Option<String>,
    op_dialect: Option<serde_json::Value>,
    name: serde_json::Value,
}

/// The outermost place of each op that a file defines or includes.
fn definitions_in(file: &Path) -> HashMap<String, String> {
    let mut tblgen = llvm_tool("llvm-tblgen");
    tblgen.arg("--dump-json").arg(file).arg("-I").arg(installed());
    let output = tblgen.arg("-I").arg(file.parent().unwrap()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    #[derive(Deserialize)]
    struct Dump {
        #[serde(rename = "!tablegen_json_version")]
        _version: u32,
        #[serde(flatten)]
        records: HashMap<String, Record>,
    }
    let records = serde_json::from_slice::<Dump>(&output.stdout).unwrap().records;
    let ops = records.values().filter_map(|op| {
        let dialect = records[op.op_dialect.as_ref()?["def"].as_str()?].name.as_str()?;
        Some((format!("{dialect}.{}", op.op_name.as_ref()?), op.places.last()?.clone()))
    });
    ops.collect()
}

fn check(server: &Server, header: (&str, &str), source: &Path) -> usize {
    let (classes, definitions) = (classes_in(header.1), definitions_in(source));
    let mut sources = BTreeMap::new();
    for (name, class) in &classes {
        let page: RecordPage = server.ask(&format!("ops/{name}"));
        let first = page.generated.first().expect(name);
        assert_eq!((&*first.file, first.line, &*first.what), (header.0, *class, "class"), "{name}");

        let (file, line) = definitions[name].rsplit_once(':').unwrap();
        let ours = &page.definition;
        assert!(ours.file.ends_with(&format!("/{file}")), "{name} is in {file}, not {}", ours.file);
        // LLVM points at a name, which may be on a later line than its statement's keyword.
        let text = sources.entry(ours.file.clone()).or_insert_with(|| server.raw(&ours.file));
        let above: Vec<_> = text.lines().take(line.parse().unwrap()).collect();
        let starts = |line: &&str| matches!(line.split_whitespace().next(), Some("def" | "defm"));
        assert_eq!(Some(ours.line as usize - 1), above.iter().rposition(starts), "{name}");
    }
    classes.len()
}

#[test]
fn every_op_class_leads_to_its_definition_and_its_header() {
    let (server, mut files) = (Server::start(), Vec::new());
    files_under(&installed().join("mlir"), &mut files);
    let mut upstream = 0;
    for path in files.iter().filter(|path| path.to_str().unwrap().ends_with(".h.inc")) {
        let text = fs::read_to_string(path).unwrap();
        if classes_in(&text).is_empty() {
            continue;
        }
        // The banner names the source, which is the nearest file of that name.
        let name = text.split_once("From: ").unwrap().1.split_whitespace().next().unwrap();
        let source = path.ancestors().find_map(|folder| {
            files.iter().find(|file| file.starts_with(folder) && file.ends_with(name))
        });
        let header = path.strip_prefix(installed()).unwrap().to_str().unwrap();
        upstream += check(&server, (header, &text), source.unwrap());
    }
    assert_eq!(upstream, 2633);

    let mut ours = 0;
    for (stem, count) in [
        ("op_definitions/tf/TFOps", 86),
        ("op_definitions/tfg/TFGOps", 7),
        ("op_definitions/hlo/HloOps", 87),
    ] {
        // Generated anew, so that the copy in the binary is checked too.
        let source = repository().join(format!("{stem}.td"));
        let mut tblgen = llvm_tool("mlir-tblgen");
        tblgen.arg("-gen-op-decls").arg(&source).arg("-I").arg(installed());
        let header = tblgen.arg("-I").arg(source.parent().unwrap()).output().unwrap().stdout;
        let header = (&*format!("{stem}.h.inc"), &*String::from_utf8(header).unwrap());
        assert_eq!(check(&server, header, &source), count);
        ours += count;
    }
    assert_eq!(server.ask::<RecordList>("ops").entries.len(), upstream + ours);
}
