//! For the build script of a crate that has C++ against MLIR's headers.

use std::{env, error::Error, fs, path::PathBuf};

/// Compiles the files in the crate's `cpp`. They may include what is in its `OUT_DIR`.
pub fn compile(library: &str) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=cpp");
    println!("cargo::rerun-if-env-changed=MLIR_SYS_220_PREFIX");
    // Clippy links nothing, and this takes a minute.
    if cfg!(clippy) {
        return Ok(());
    }
    let include = PathBuf::from(env::var("MLIR_SYS_220_PREFIX")?).join("include");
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
        .flag(format!("-isystem{}", include.display()))
        .flag(format!("-isystem{}", env::var("OUT_DIR")?))
        // The linker keeps one copy of each inline function, and may take ours for all of MLIR.
        .opt_level(1)
        .debug(false)
        .try_compile(library)?;
    Ok(())
}
