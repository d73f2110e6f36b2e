//! The two sentences beside each step.

use crate::{
    inquiries::get,
    server::{Server, repository},
};
use lowerdeck_api::PassList;
use regex::Regex;
use serde_json::json;
use std::collections::BTreeSet;

/// The words in the tables of `auto`, some of which name passes.
fn words_of_the_rules() -> BTreeSet<String> {
    let (comment, word) = (Regex::new("//.*").unwrap(), Regex::new(r"[\w.*<-]+").unwrap());
    let tables = ["planner", "backend/cpu", "backend/cuda"];
    let read = |folder| repository().join(format!("server/compiler/src/{folder}/rules.rs"));
    let code = tables.map(|folder| std::fs::read_to_string(read(folder)).unwrap()).concat();
    word.find_iter(&comment.replace_all(&code, "")).map(|it| it.as_str().to_owned()).collect()
}

#[test]
fn our_passes_and_those_of_auto_have_two_sentences() {
    let server = Server::start();
    let (list, words): (PassList, _) = (get(&server, "passes"), words_of_the_rules());
    let passes = list.passes.iter().filter(|pass| pass.own || words.contains(&pass.name));
    let mut names: BTreeSet<_> = passes.map(|pass| pass.name.clone()).collect();
    assert!(names.contains("kernel-fuse") && names.contains("one-shot-bufferize"));
    names.extend(list.other_steps.iter().map(|step| step.name.clone()));
    for target in ["cpu", "gpu"] {
        let trace = server.compile(json!({"kernel": "tanh", "target": target}));
        names.extend(trace.steps.into_iter().map(|step| step.name));
    }
    let short: PassList = get(&server, "passes?explained=true");
    assert_eq!(short.explanation("cse"), list.explanation("cse"));
    assert!(short.passes.iter().all(|pass| list.explanation(&pass.name).is_some()), "a stale name");
    let sentences = Regex::new(r"\A(?:[A-Z`](?:[^.]|\.\S)+\.(?: |\z)){2}\z").unwrap();
    names.retain(|name| !list.explanation(name).is_some_and(|text| sentences.is_match(text)));
    assert!(names.is_empty(), "explanations.toml needs two sentences for each of {names:?}");
}
