//! Prepares what the binary embeds: the page, and the objects of the kernels' runtime.

use std::{env, error::Error, path::Path, process::Command};

const SITE: &str = "../../web/dist";
const SUPPORT: &str = "../support/src";
const MGPU: &str = "../support/mgpu.c";

fn main() -> Result<(), Box<dyn Error>> {
    if !Path::new(SITE).join("index.html").exists() {
        build_page()?;
    }
    println!("cargo::rerun-if-changed={SITE}");

    println!("cargo::rerun-if-changed={SUPPORT}");
    // Link-time optimization puts the parts of the standard library that it uses in the one object.
    let compiled = Command::new(env::var("RUSTC")?)
        .args(["--edition=2024", "--crate-type=staticlib", "--crate-name=lowerdeck_support"])
        .args(["--emit=obj,link", "-O", "-Clto=fat", "-Cpanic=abort", "-Ccodegen-units=1"])
        .args(["--target", &env::var("TARGET")?, &format!("{SUPPORT}/lib.rs")])
        .args(["--out-dir", &env::var("OUT_DIR")?])
        .status()?;
    println!("cargo::rerun-if-changed={MGPU}");
    let for_gpus = Command::new(env::var_os("CC").unwrap_or("cc".into()))
        .args(["-std=c11", "-O2", "-fPIC", "-Wall", "-Wextra", "-c", MGPU, "-o"])
        .arg(Path::new(&env::var("OUT_DIR")?).join("lowerdeck_mgpu.o"))
        .status()?;
    if !(compiled.success() && for_gpus.success()) {
        return Err("the kernels' runtime does not compile".into());
    }

    // Set by scripts/env when the toolchain is outside the system's folders.
    println!("cargo::rerun-if-env-changed=LOWERDECK_LIBRARY_PATH");
    if let Ok(path) = env::var("LOWERDECK_LIBRARY_PATH") {
        println!("cargo::rustc-link-arg=-Wl,--disable-new-dtags,-rpath,{path}");
    }
    Ok(())
}

/// scripts/build does this first, but `cargo install` knows of no script.
fn build_page() -> Result<(), Box<dyn Error>> {
    let mut script = Command::new("bash");
    script
        .args(["-ec", "scripts/setup; source scripts/env; scripts/build-web --small"])
        .current_dir("../..");
    // What cargo says of this build is not true of that one, which is for wasm.
    let of_this_build = ["CARGO_CFG_", "CARGO_ENCODED_", "CARGO_BUILD_", "CARGO_PROFILE_", "RUSTC"];
    for (name, _) in env::vars_os() {
        if of_this_build.iter().any(|start| name.to_string_lossy().starts_with(start)) {
            script.env_remove(name);
        }
    }
    script.env("LOWERDECK_WEB_TARGET", Path::new(&env::var("OUT_DIR")?).join("web"));
    // Cargo would read the standard output as directives.
    match script.stdout(std::io::stderr()).status()?.success() {
        true => Ok(()),
        false => Err("the page does not build; the lines above say why".into()),
    }
}
