//! Generates our dialects from their TableGen, and compiles the C++.

#[path = "../mlir/cpp/compile.rs"]
mod cpp;

use std::{env, error::Error, fs, path::PathBuf, process::Command};

const DEFINITIONS: &str = "../../op_definitions";

/// A folder and a `.td` in it, a dialect, what to generate of it, and the stem of the two files.
const GENERATED: [[&str; 5]; 11] = [
    ["hlo", "HloOps.td", "mhlo", "dialect", "MhloDialect"],
    ["hlo", "HloOps.td", "chlo", "dialect", "ChloDialect"],
    ["hlo", "HloOps.td", "mhlo", "op", "HloOps"],
    ["tf", "TFOps.td", "tf", "dialect", "TFDialect"],
    ["tf", "TFOps.td", "tf", "op", "TFOps"],
    ["tf", "TFTypes.td", "tf_type", "dialect", "TFTypeDialect"],
    ["tf", "TFTypes.td", "tf_type", "typedef", "TFTypes"],
    ["tf", "TFTypes.td", "tf_type", "attrdef", "TFAttributes"],
    ["tfg", "TFGOps.td", "tfg", "dialect", "TFGDialect"],
    ["tfg", "TFGOps.td", "tfg", "op", "TFGOps"],
    ["tfg", "TFGOps.td", "tfg", "typedef", "TFGTypes"],
];

fn main() -> Result<(), Box<dyn Error>> {
    let prefix = PathBuf::from(env::var("MLIR_SYS_220_PREFIX")?);
    let include = prefix.join("include");
    let out = PathBuf::from(env::var("OUT_DIR")?);

    let mut listed = String::new();
    for [folder, td, dialect, what, stem] in GENERATED {
        let source = format!("{DEFINITIONS}/{folder}");
        println!("cargo::rerun-if-changed={source}");
        for (part, extension) in [("decls", "h.inc"), ("defs", "cpp.inc")] {
            let file = format!("{stem}.{extension}");
            let status = Command::new(prefix.join("bin/mlir-tblgen"))
                .args([format!("-gen-{what}-{part}"), format!("{source}/{td}")])
                .args(["", "typedefs-", "attrdefs-"].map(|of| format!("-{of}dialect={dialect}")))
                .args(["-I", &source, "-I"])
                .args([&include, &PathBuf::from("-o"), &out.join(&file)])
                .status()?;
            if !status.success() {
                return Err(format!("mlir-tblgen could not make {file}").into());
            }
            listed += &format!("(\"{folder}/{file}\", include_str!(\"{file}\")),\n");
        }
    }
    fs::write(out.join("generated.rs"), format!("&[{listed}]"))?;
    cpp::compile("lowerdeck_dialects")
}
