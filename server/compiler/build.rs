//! Generates our dialects from their TableGen, and compiles the C++.

use std::{env, error::Error, fs, path::PathBuf, process::Command};

const DEFINITIONS: &str = "../../op_definitions";

/// A folder and a `.td` in it, a dialect, what to generate of it, and the stem of the two files.
const GENERATED: [[&str; 5]; 8] = [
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
    println!("cargo::rerun-if-changed=cpp");
    println!("cargo::rerun-if-env-changed=MLIR_SYS_220_PREFIX");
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

    // Clippy links nothing, and this takes two minutes.
    if cfg!(clippy) {
        return Ok(());
    }
    let files = fs::read_dir("cpp")?.map(|entry| entry.map(|entry| entry.path()));
    let mut files = files.collect::<Result<Vec<_>, _>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "cpp"));
    files.sort();
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .files(files)
        // Debian builds MLIR without assertions, and the headers' inline code must agree with it.
        .define("NDEBUG", None)
        .flags(["-fno-exceptions", "-Werror"])
        .flags([format!("-isystem{}", include.display()), format!("-isystem{}", out.display())])
        // The linker keeps one copy of each inline function, and may take ours for all of MLIR.
        .opt_level(1)
        .debug(false)
        .try_compile("lowerdeck_bridge")?;
    Ok(())
}
