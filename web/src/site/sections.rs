//! The first part of each page's path. The playground's is empty.

pub const KERNELS: &str = "kernels";
pub const LESSONS: &str = "learn";
pub const LINKS: &str = "s";
pub const WORKERS: &str = "workers";

/// The codebase browser's, each with its title if the header leads to it. No function is in
/// this table, since every page reads it and would then load that function's code.
pub const BROWSER: [(&str, Option<&str>); 10] = [
    ("dialects", Some("Dialects")),
    ("ops", Some("Ops")),
    ("types", Some("Types")),
    ("attributes", Some("Attributes")),
    ("interfaces", Some("Interfaces")),
    ("traits", Some("Traits")),
    ("passes", Some("Passes")),
    ("browse", Some("Files")),
    ("records", None),
    ("ods", Some("ODS")),
];

pub fn is_browser(section: &str) -> bool {
    BROWSER.iter().any(|(name, _)| *name == section)
}
