//! `lowerdeck-bindgen WASM DIR` writes `page.js` and `page_bg.wasm` to DIR.

use std::{env, error::Error};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, wasm, dir] = &env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: lowerdeck-bindgen WASM DIR".into());
    };
    Bindgen::new()
        .input_path(wasm)
        .out_name("page")
        .web(true)?
        .omit_default_module_path(true)
        .demangle(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(dir)?;
    Ok(())
}
