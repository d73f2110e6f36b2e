//! Shared links. What depends on the database is tested on SQLite and on PostgreSQL.

/// Makes a test for each database from each of these functions.
macro_rules! on_both {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use $crate::links::deployment::Deployment;

            #[test]
            fn sqlite() {
                super::$test(Deployment::sqlite());
            }

            #[test]
            fn postgres() {
                super::$test(Deployment::postgres());
            }
        }
    )*};
}

mod commands;
mod damage;
mod deployment;
mod failures;
mod formats;
pub mod postgres;
mod sharing;

use crate::server::{Server, text};
use lowerdeck_api::{
    Trace,
    link::{Link, LinkAddress},
};
use serde_json::{Value, json};

pub const LINKS: &str = "/api/v1/links";

/// Gives the link's id.
#[track_caller]
pub fn share(server: &Server, trace: &str, notes: Value) -> String {
    let body = text(server.post(LINKS, &json!({"trace": trace, "notes": notes}).to_string()));
    serde_json::from_str::<LinkAddress>(&body).expect(&body).id
}

/// With every step's text.
#[track_caller]
pub fn open(server: &Server, id: &str) -> Link {
    let body = text(server.get(&format!("{LINKS}/{id}?inline_text=true")));
    serde_json::from_str(&body).expect(&body)
}

/// A short trace, of which only the source has the comment.
fn commented(server: &Server, comment: &str) -> Trace {
    let source = format!("// {comment}\n{}", crate::cli::SQUARE);
    server.compile(json!({"source": source, "pipeline": "canonicalize,cse"}))
}

/// Text that compresses to about half.
pub fn noise(length: usize) -> String {
    let mut random = fastrand::Rng::with_seed(length as u64);
    std::iter::repeat_with(|| random.digit(16)).take(length).collect()
}
