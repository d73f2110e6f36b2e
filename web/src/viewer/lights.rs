//! What is lit in a step: the chosen op, the chosen value and the sought text.

use super::{Viewer, trails::Trails};
use crate::controls::{Light, Lights};
use leptos::prelude::*;
use lowerdeck_listing::{Place, Side, find};
use lowerdeck_model::trace::{Listing, Spot, steps, trail};

/// Of one kind, in one text.
const MAX_LIT: usize = 5000;

pub fn follow(viewer: Viewer) -> Memo<Lights> {
    let Viewer { sought, viewing, .. } = viewer;
    let chosen = Memo::new(move |_| (viewing.read().op.clone(), viewing.read().value.clone()));
    // Where something was last chosen. Letting it go must not scroll back to the sought text.
    let chosen_at = StoredValue::new(None);
    Memo::new(move |_| {
        let Some(listing) = viewer.listing.get() else { return Lights::default() };
        let (op, value) = chosen.get();
        let of_op = op.map(|op| light_op(&listing, viewer.trails, &op));
        let of_value = value.and_then(|value| light_value(&listing, &value));
        let here = Some((listing.key(), sought.get()));
        if of_op.is_some() || of_value.is_some() {
            chosen_at.set_value(here.clone());
        }
        let leads = chosen_at.get_value() != here;
        let of_text = light_text(&listing, &sought.read(), viewer.matched.get(), leads);
        let mut all = [of_op, of_value, Some(of_text)].map(Option::unwrap_or_default);
        // Enter in the field for finding asks for the next match, whatever else is chosen.
        all.rotate_right(usize::from(viewer.matched.get() > 0));
        let sight = all.iter().find_map(|lights| lights.sight);
        Lights { lit: all.into_iter().flat_map(|lights| lights.lit).collect(), sight }
    })
}

fn mark(side: Side, class: &'static str) -> impl Fn(Place) -> Light {
    move |Place { line, bytes }| Light { side, line, bytes: Some(bytes), class }
}

fn light_op(listing: &Listing, trails: Trails, op: &Spot) -> Lights {
    let own = steps::exactly(&listing.compiled.trace.steps, &op.step);
    let mut lights = Lights::default();
    for (side, index, _) in listing.sides() {
        let chosen = (own == Some(index)).then_some(op.line);
        let lines = trails.lines(index, chosen).into_iter().take(MAX_LIT);
        lights.lit.extend(lines.map(|line| Light { side, line, bytes: None, class: "related" }));
    }
    let mut lines = lights.lit.iter().filter(|it| it.side == Side::New).map(|it| it.line);
    let mnemonic = trails.of_op.get().and_then(|it| trail::mnemonic(&it));
    let namesake = mnemonic.filter(|_| own != Some(listing.index)).and_then(|word| {
        let texts: Vec<_> = listing.text.lines().collect();
        let has_word = |text: &&str| text.to_lowercase().contains(&word);
        lines.clone().find(|line| texts.get(line.wrapping_sub(1)).is_some_and(has_word))
    });
    lights.sight = namesake.or(lines.next());
    lights
}

fn light_value(listing: &Listing, spot: &Spot) -> Option<Lights> {
    let own = steps::exactly(&listing.compiled.trace.steps, &spot.step)?;
    let (side, ..) = listing.sides().find(|it| it.1 == own)?;
    let value = listing.outline(side).value(spot.line, spot.value.as_ref()?)?;
    let uses = value.uses.into_iter().take(MAX_LIT).map(mark(side, "value-use"));
    let lit = uses.chain([mark(side, "value-definition")(value.definition)]).collect();
    Some(Lights { lit, sight: (side == Side::New).then_some(spot.line) })
}

fn light_text(
    listing: &Listing,
    (text, whole): &(String, bool),
    nth: usize,
    leads: bool,
) -> Lights {
    let found =
        |(side, _, within)| find(within, text, *whole).take(MAX_LIT).map(mark(side, "sought"));
    let mut lit: Vec<_> = listing.sides().flat_map(found).collect();
    let mut lines: Vec<_> =
        lit.iter().filter(|it| it.side == Side::New).map(|it| it.line).collect();
    lines.dedup();
    let sight = nth.checked_rem(lines.len()).map(|nth| lines[nth]).filter(|_| leads || nth > 0);
    lit.extend(sight.map(|line| Light { side: Side::New, line, bytes: None, class: "followed" }));
    Lights { lit, sight }
}
