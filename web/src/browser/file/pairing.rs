//! Two files side by side: asks which words belong to the chosen one.

use super::anchor;
use crate::{
    browser::{
        lighting::{Choice, Lighting},
        navigation::Navigation,
    },
    client,
    latest::Latest,
    site::Address,
};
use leptos::prelude::*;
use lowerdeck_api::browser::{Pairing, escaped};

/// The parameters that hold the chosen place, in the first file or in the one beside it.
pub const AT: &str = "at";
pub const BESIDE_AT: &str = "beside_at";

pub fn without_choice(address: Address) -> Address {
    address.with(AT, "").with(BESIDE_AT, "").with("word", "").with("of", "")
}

/// Until a word is chosen, the anchored line stands for one.
pub fn choice(address: &Address) -> Option<Choice> {
    let beside = Some(address.get("beside")).filter(|file| !file.is_empty())?;
    let anchored = || {
        let (line, _) = anchor::parse(&address.fragment)?;
        Some(Choice { file: address.name.clone(), line, column: 0 })
    };
    Choice::parse(beside, address.get(BESIDE_AT))
        .or_else(|| Choice::parse(&address.name, address.get(AT)))
        .or_else(anchored)
}

pub fn follow(navigation: Navigation) -> Memo<Lighting> {
    let chosen = Memo::new(move |_| choice(&navigation.address.read()));
    let named = ["word", "of"].map(|key| navigation.parameter(key));
    let lighting = RwSignal::new(Lighting::default());
    let request = Latest::scoped();
    Effect::new(move || {
        _ = named.map(|it| it.get());
        let Some(choice) = chosen.get() else {
            request.cancel();
            return lighting.set(Lighting::default());
        };
        request.start(async move {
            let of = escaped(navigation.address.read_untracked().get("of"));
            let route = format!("pairs/{}?line={}&of={of}", escaped(&choice.file), choice.line);
            let Pairing { pairs, .. } = client::get(route).await.unwrap_or_default();
            let address = navigation.address.get_untracked();
            // A record's page knows a cause's line and its word, but not its column.
            let found = match pairs.iter().find(|pair| pair.label == address.get("word")) {
                Some(named) => Lighting::of(&pairs, None, Some(named)),
                None => Lighting::of(&pairs, Some(&choice), pairs.first()),
            };
            // One `.td` makes several files, and this word's may not be the one in view.
            let elsewhere = found.lit.iter().find(|mark| is_td(&mark.file) != is_td(&address.name));
            if let Some(mark) = elsewhere
                && found.lit_in(address.get("beside")).is_empty()
            {
                navigation.replace(|address| address.with("beside", &mark.file));
            }
            lighting.set(found);
        });
    });
    Memo::new(move |_| lighting.get())
}

fn is_td(file: &str) -> bool {
    file.ends_with(".td")
}
