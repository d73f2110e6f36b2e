//! Prepares what the binary embeds: the page, and the object of the kernels' runtime.

use std::{env, error::Error, process::Command};

const SITE: &str = "../../web/dist";
const SUPPORT: &str = "../support/src";

fn main() -> Result<(), Box<dyn Error>> {
    // The folder must exist even before scripts/build-web has filled it.
    std::fs::create_dir_all(SITE)?;
    println!("cargo::rerun-if-changed={SITE}");

    println!("cargo::rerun-if-changed={SUPPORT}");
    // Link-time optimization puts the parts of the standard library that it uses in the one object.
    let compiled = Command::new(env::var("RUSTC")?)
        .args(["--edition=2024", "--crate-type=staticlib", "--crate-name=lowerdeck_support"])
        .args(["--emit=obj,link", "-O", "-Clto=fat", "-Cpanic=abort", "-Ccodegen-units=1"])
        .args(["--target", &env::var("TARGET")?, &format!("{SUPPORT}/lib.rs")])
        .args(["--out-dir", &env::var("OUT_DIR")?])
        .status()?;
    if !compiled.success() {
        return Err("the kernels' runtime does not compile".into());
    }

    // Set by scripts/env when the toolchain is outside the system's folders.
    println!("cargo::rerun-if-env-changed=LOWERDECK_LIBRARY_PATH");
    if let Ok(path) = env::var("LOWERDECK_LIBRARY_PATH") {
        println!("cargo::rustc-link-arg=-Wl,--disable-new-dtags,-rpath,{path}");
    }
    Ok(())
}
