//! Numbers the source's ops and the checks' messages, for the twin's code to refer to.

use super::risk;
use lowerdeck_mlir::{Location, Op};
use lowerdeck_runtime::checks::{Place, Site, Sites};
use lowerdeck_text::source::Source;
use std::collections::HashMap;

/// The byte of the source's text that a location leads back to.
type Locate<'a> = &'a dyn Fn(Location) -> Option<usize>;

pub struct Ledger<'a> {
    locate: Locate<'a>,
    pub sites: Sites,
    /// The place at each byte of the source where an op begins.
    places: HashMap<usize, u32>,
    may_poison: Vec<bool>,
    messages: HashMap<String, u32>,
}

impl<'a> Ledger<'a> {
    /// `module` is as it was before any pass.
    pub fn of(module: Op, source: &Source, locate: Locate<'a>) -> Self {
        let (mut sites, mut places, mut may_poison) =
            (Sites::default(), HashMap::new(), Vec::new());
        for op in module.walk() {
            let Some(offset) = locate(op.location()) else { continue };
            // The ops of a body that is not written out share the place of the op that holds them.
            let place = *places.entry(offset).or_insert_with(|| {
                let position = Some(source.position(offset));
                sites.places.push(Place { op: op.name().into(), position });
                may_poison.push(false);
                sites.places.len() as u32 - 1
            });
            may_poison[place as usize] |= risk::may_poison(op);
        }
        Self { locate, sites, places, may_poison, messages: HashMap::new() }
    }

    pub fn place(&self, at: Location) -> Option<u32> {
        self.places.get(&(self.locate)(at)?).copied()
    }

    /// Whether the source's op can give poison. What a lowering does with bad values of its own,
    /// such as the exponent of a NaN, is not the program's fault.
    pub fn may_poison(&self, place: u32) -> bool {
        self.may_poison.get(place as usize) == Some(&true)
    }

    pub fn op(&self, place: u32) -> &str {
        self.sites.places.get(place as usize).map_or("", |place| &place.op)
    }

    pub fn site(&mut self, place: u32, message: &str) -> Site {
        let number = *self.messages.entry(message.into()).or_insert_with(|| {
            self.sites.messages.push(message.into());
            self.sites.messages.len() as u32 - 1
        });
        Site::new(place, number)
    }
}
