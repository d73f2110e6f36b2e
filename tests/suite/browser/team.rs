//! `--index`, and the edges of the indexed trees.

use super::{Browse, installed};
use crate::server::{Server, llvm_tool, text};
use lowerdeck_api::browser::{IndexStatus, OdsResult, RecordPage};
use serde_json::json;
use std::{fs, os::unix::fs::symlink, path::Path, thread, time::Duration};
use tempfile::TempDir;

const OPS: &str = r#"include "Toy/ToyDialect.td"

def Toy_NegOp : Toy_Op<"neg"> {
  let description = [{
    Takes a tensor<f32>. <script>alert(1)</script> <img src=x onerror=alert(1)>

    [one](javascript:alert(1)) [two](https://example.com/"onclick="x) `tensor.empty`
  }];
  let arguments = (ins F32:$the_input);
}

multiclass Toy_Both<string name> {
  def Op : Toy_Op<name>;
  def FastOp : Toy_Op<name # "_fast">;
}
defm Toy_Add
    : Toy_Both<"add">;

foreach axis = ["x", "y"] in
  def Toy_Id # axis # Op : Toy_Op<"id_" # axis>;
"#;

const DIALECT: &str = r#"include "mlir/IR/OpBase.td"
def Toy_Dialect : Dialect { let name = "toy"; let cppNamespace = "::toy"; }
class Toy_Op<string name> : Op<Toy_Dialect, name>;
"#;

fn write(path: &Path, text: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// A project as CMake leaves it, with its dialect in another folder, `base`.
fn project() -> (TempDir, Server) {
    let folder = TempDir::new().unwrap();
    let (toy, base) = (folder.path().join("toy"), folder.path().join("base"));
    write(&toy.join("include/Toy/ToyOps.td"), OPS.replace('\n', "\r\n"));
    write(&toy.join("include/Toy/Broken.td"), "\ndef Broken : NoSuchClass;\n");
    write(&base.join("Toy/ToyDialect.td"), DIALECT);
    let mut tblgen = llvm_tool("mlir-tblgen");
    tblgen.arg("-gen-op-decls").arg(toy.join("include/Toy/ToyOps.td"));
    let header = tblgen.arg("-I").arg(installed()).arg("-I").arg(&base).output().unwrap().stdout;
    write(&toy.join("build/include/Toy/ToyOps.h.inc"), header);

    write(&folder.path().join("outside/secret.td"), "def canary : canary;\n");
    write(&toy.join(".env"), "canary\n");
    symlink(folder.path().join("outside"), toy.join("include/folder")).unwrap();
    symlink(folder.path().join("outside/secret.td"), toy.join("include/link.td")).unwrap();
    let flags = ["--index", toy.to_str().unwrap(), "--index-include", base.to_str().unwrap()];
    let server = Server::with(&flags);
    (folder, server)
}

#[test]
fn a_teams_dialect_is_served_and_kept_current() {
    let (folder, server) = project();
    for (op, line, class) in [
        ("toy.neg", "def Toy_NegOp", "class NegOp :"),
        ("toy.add_fast", "defm Toy_Add", "class AddFastOp :"),
        ("toy.id_y", "def Toy_Id # axis", "class IdyOp :"),
    ] {
        let page: RecordPage = server.ask(&format!("ops/{op}"));
        assert_eq!(page.definition.file, "Toy/ToyOps.td");
        assert!(server.line("Toy/ToyOps.td", page.definition.line).contains(line), "{op}");
        assert!(server.line("Toy/ToyOps.h.inc", page.generated[0].line).starts_with(class), "{op}");
    }
    let problems = server.ask::<IndexStatus>("index").problems;
    assert_eq!(
        (problems.len(), &*problems[0].file, problems[0].line),
        (1, "Toy/Broken.td", Some(2))
    );
    assert!(problems[0].message.contains("NoSuchClass"));

    let html = server.ask::<RecordPage>("ops/toy.neg").description_html;
    assert!(html.contains("tensor&lt;f32&gt;") && html.contains(r#"<a href="ops/tensor.empty">"#));
    for markup in ["<script", "<img", "javascript:", "\"onclick"] {
        assert!(!html.contains(markup), "{html}");
    }

    let mended = "include \"Toy/ToyDialect.td\"\ndef Toy_NewOp : Toy_Op<\"new\">;\n";
    write(&folder.path().join("toy/include/Toy/Broken.td"), mended);
    let mut tries = (0..1200).inspect(|_| thread::sleep(Duration::from_millis(100)));
    assert!(tries.any(|_| server.status("ops/toy.new") == 200));
    assert!(server.ask::<IndexStatus>("index").problems.is_empty());
}

#[test]
fn nothing_outside_the_trees_can_be_read() {
    let (folder, server) = project();
    let secret = folder.path().join("outside/secret.td");
    let include = |name: &str| {
        let request = json!({"source": format!("include \"{name}\"\n")}).to_string();
        text(server.post("/api/v1/ods", &request))
    };
    let result: OdsResult = serde_json::from_str(&include("Toy/ToyDialect.td")).unwrap();
    assert!(result.diagnostics.iter().all(|it| it.line.is_none()), "{:?}", result.diagnostics);

    // A file that was indexed, and is then replaced by a link.
    let swapped = folder.path().join("toy/include/Toy/Broken.td");
    fs::remove_file(&swapped).unwrap();
    symlink(&secret, swapped).unwrap();
    let climb = "Toy/../../../outside/secret.td";
    for name in
        ["Toy/Broken.td", "link.td", "folder/secret.td", ".env", climb, secret.to_str().unwrap()]
    {
        for route in ["files", "lines"] {
            for path in [name, &name.replace('/', "%2F").replace('.', "%2E")] {
                assert_eq!(server.status(&format!("{route}/{path}?raw=true")), 404, "{path}");
            }
        }
        let answer = include(name);
        let result: OdsResult = serde_json::from_str(&answer).unwrap();
        assert_eq!(result.diagnostics[0].line, Some(1), "{answer}");
        assert!(!answer.contains("canary"), "{answer}");
    }
}
