//! Our own definitions and the headers generated from them, for the codebase browser.

use crate::kernels::DEFINITIONS;
use std::path::Path;

/// The path and the text of each file that `build.rs` has generated.
const GENERATED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/generated.rs"));

/// Each file's path under `op_definitions`, and its contents. A header lies beside its `.td`.
pub fn all() -> Vec<(&'static Path, &'static [u8])> {
    let generated = GENERATED.iter().map(|&(path, text)| (Path::new(path), text.as_bytes()));
    let mut files: Vec<_> = generated.collect();
    let mut folders = vec![&DEFINITIONS];
    while let Some(folder) = folders.pop() {
        files.extend(folder.files().map(|file| (file.path(), file.contents())));
        folders.extend(folder.dirs());
    }
    files
}
