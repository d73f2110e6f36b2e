//! Why a value is bad. A value's shadow is zero if it is good, and else holds a tag from here.

use super::sites::Site;
use std::sync::{Mutex, PoisonError};

/// The tag of poison whose origin is not known.
pub const POISON: u8 = 254;
/// The tag of memory that was never written. A read puts its own tag in the place of this one.
pub const UNWRITTEN: u8 = 255;

/// A loop may make any number of bad values and use none. Past this many, a site's latest stands
/// for the rest.
const PER_SITE: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// The site's message tells it, with these values.
    Poison([i64; 2]),
    Unwritten {
        element: usize,
        made: Site,
    },
}

/// Tag 1 is the first.
static ORIGINS: Mutex<Vec<(Site, Cause)>> = Mutex::new(Vec::new());

pub fn tag(site: Site, cause: Cause) -> u8 {
    let mut origins = ORIGINS.lock().unwrap_or_else(PoisonError::into_inner);
    let mut own = origins.iter().enumerate().filter(|(_, origin)| origin.0 == site);
    let same = own.clone().find(|(_, origin)| origin.1 == cause);
    match same.or(own.nth(PER_SITE - 1)) {
        Some((index, _)) => {
            origins[index].1 = cause;
            index as u8 + 1
        }
        None if origins.len() + 1 == usize::from(POISON) => POISON,
        None => {
            origins.push((site, cause));
            origins.len() as u8
        }
    }
}

/// The tag in a shadow, unless the value is good.
pub fn tag_in(shadow: &[u8]) -> Option<u8> {
    shadow.iter().copied().find(|&tag| tag != 0)
}

/// Ends the run at the origin of a bad value. `user` is what depends on it, and stands at `used`.
pub fn blame(tag: u8, user: &str, used: Site) -> ! {
    let origins = ORIGINS.lock().unwrap_or_else(PoisonError::into_inner);
    match origins.get(usize::from(tag) - 1) {
        Some(&(site, Cause::Poison(values))) => {
            let (op, message) = (site.op(), site.message(&values));
            site.stop(format!("{op} {message}. Its result is poison, and {user} depends on it."))
        }
        Some(&(site, Cause::Unwritten { element, made })) => site.stop(format!(
            "{} reads element {element} of {}, which was never written, and {user} depends on it.",
            site.op(),
            made.buffer(),
        )),
        None => used.stop(format!("A value is poison, and {user} depends on it.")),
    }
}
