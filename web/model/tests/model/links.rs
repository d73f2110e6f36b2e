//! A link's address.

use crate::samples::link;
use lowerdeck_model::{
    link::Place,
    trace::{Look, Toggle, View, Viewing},
};

fn read(query: &str) -> Place {
    let pairs: Vec<_> = form_urlencoded::parse(query.trim_start_matches('?').as_bytes()).collect();
    Place::read(&|key| pairs.iter().find(|it| it.0 == key).map_or("", |it| &it.1), &link())
}

#[test]
fn an_address_is_written_as_it_was_read() {
    for query in [
        "?step=0&lines=4-9",
        "?step=5&lines=3&view=diff&against=2&split=1&wrap=0",
        "?step=6&view=comparison&against=abc&split=1",
        "?step=2&view=graph&diff=1&unchanged=1&follow=a%20%26b&word=1",
        "?step=2&op=cse.2:3&value=cse:1:%250&function=%40f",
    ] {
        assert_eq!(read(query).query(&link()), query);
    }
}

#[test]
fn a_link_opens_at_its_first_note_unless_another_step_is_named() {
    assert_eq!(
        ["", "step=99", "step=5"].map(|it| read(it).viewing.step),
        ["sccp", "sccp", "cse.2"]
    );
    assert!(Place::fault("99", &link()).unwrap().contains("no step 99"));
    assert_eq!(["", "5"].map(|step| Place::fault(step, &link())), [None, None]);
}

#[test]
fn lines_stay_with_their_step() {
    let after = |look| {
        let mut place = read("step=2&lines=4");
        place.look(look);
        place.query(&link())
    };
    assert_eq!(after(Look::Flip(Toggle::Diff)), "?step=2&lines=4&view=diff");
    assert_eq!(after(Look::At("parse".into())), "?step=1");
    assert_eq!(after(Look::ChooseNothing), "?step=2");
}

#[test]
fn sharing_keeps_what_was_on_screen() {
    let (op, follow) = ("cse.2:3".parse().ok(), "add".into());
    let viewing = Viewing { view: View::Graph, op, follow, ..Viewing::default() };
    let query = Place::shared(viewing, None, &link()).query(&link());
    assert_eq!(query, "?step=5&lines=3&view=graph&follow=add&op=cse.2:3");
}
