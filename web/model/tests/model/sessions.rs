//! The history and the drafts.

use crate::{
    samples::{CATALOG, kernel, paste},
    tab::{self, Tab},
};
use lowerdeck_model::{
    playground::{Action, Browser, EXAMPLES, Session, address::Lack, draft},
    trace::Look,
};

fn drafts(session: &mut Session<Tab>) -> Vec<String> {
    tab::pause(session);
    session.browser.drafts().iter().map(|it| it.program.source.to_string()).collect()
}

#[test]
fn typing_makes_one_draft_and_no_entry() {
    let mut session = tab::open("");
    assert_eq!(*session.state(), EXAMPLES[0].state());
    session.act(paste("a"));
    for text in ["ab", "abc"] {
        session.act(Action::TypeSource(text.into()));
    }
    assert_eq!(drafts(&mut session), ["abc"]);
    assert_eq!(session.browser.entries.len(), 2);
}

#[test]
fn typing_over_a_text_leaves_its_draft() {
    let (mut session, long) = (tab::open(""), "a long text ".repeat(9));
    session.act(paste(&long));
    session.act(Action::TypeSource("x".into()));
    assert_eq!(drafts(&mut session), [&long, "x"]);
}

#[test]
fn back_changes_the_view_and_takes_back_no_typing() {
    let mut session = tab::open("");
    session.act(paste("a"));
    session.act(Action::Look(Look::At("cse".into())));
    session.act(Action::TypeSource("ab".into()));
    tab::go(&mut session, -1);
    assert_eq!((&*session.state().viewing.step, &*session.state().program.source), ("", "ab"));
    assert_eq!(drafts(&mut session), ["ab"]);
}

#[test]
fn looking_makes_no_draft() {
    let mut session = tab::open("?kernel=abs&pipeline=mine");
    session.act(Action::Look(Look::Find("x".into())));
    session.act(kernel("not"));
    assert!(drafts(&mut session).is_empty());
}

#[test]
fn a_damaged_address_stays_until_there_is_a_program() {
    let mut session = tab::open("#source=!");
    session.act(Action::FlipGeneric);
    assert_eq!((session.lack(), &*session.browser.address()), (Some(Lack::Damaged), "#source=!"));
    session.act(paste("a"));
    assert_eq!(session.lack(), None);
    assert_eq!(&*tab::reload(session).state().program.source, "a");
}

#[test]
fn a_draft_of_format_1_is_read() {
    let state = draft::of_format_1("?pipeline=cse\nmodule {}", &CATALOG).unwrap();
    assert_eq!(
        (&*state.program.source, state.program.options.pipeline),
        ("module {}", Some("cse".into()))
    );
    assert_eq!(draft::of_format_1("#source=!\n", &CATALOG), None);
}
