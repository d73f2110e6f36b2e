//! Rebuilds when the page does, and lets the binary find a toolchain outside the system's folders.

fn main() -> std::io::Result<()> {
    // The folder is embedded, so it must exist even before scripts/build-web has filled it.
    std::fs::create_dir_all("../../web/dist")?;
    println!("cargo::rerun-if-changed=../../web/dist");
    println!("cargo::rerun-if-env-changed=LOWERDECK_LIBRARY_PATH");
    if let Ok(path) = std::env::var("LOWERDECK_LIBRARY_PATH") {
        println!("cargo::rustc-link-arg=-Wl,--disable-new-dtags,-rpath,{path}");
    }
    Ok(())
}
