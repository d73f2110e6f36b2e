//! The user's own folders, by the XDG rules.

use std::{env, path::PathBuf};

pub fn data() -> Option<PathBuf> {
    folder("XDG_DATA_HOME", ".local/share")
}

pub fn cache() -> Option<PathBuf> {
    folder("XDG_CACHE_HOME", ".cache")
}

fn folder(variable: &str, under_home: &str) -> Option<PathBuf> {
    let given = env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    given.or_else(|| Some(env::home_dir()?.join(under_home)))
}
