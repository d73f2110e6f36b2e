//! The functions that a twin calls, by name. Each parameter and each result is 64 bits wide.

use super::{
    access,
    blocks::{self, Block, BlockRef, Kind},
    calls,
    origins::{self, Cause},
    sites::Site,
    views,
};

/// Before each name.
pub const PREFIX: &str = "lowerdeck.check.";

pub(crate) fn find(name: &str) -> Option<*const ()> {
    Some(match name.strip_prefix(PREFIX)? {
        "guard" => guard as _,
        "poison" => poison as _,
        "use" => use_value as _,
        "spoil" => spoil as _,
        "return" => return_pointer as _,
        "find" => blocks::find as _,
        "global" => blocks::global as _,
        "allocate" => blocks::allocate as _,
        "admit" => blocks::admit as _,
        "free" => blocks::free as _,
        "push" => blocks::push as _,
        "leave" => blocks::leave as _,
        "read" => access::read as _,
        "write" => access::write as _,
        "read_lanes" => access::lanes::<false> as _,
        "write_lanes" => access::lanes::<true> as _,
        "copy" => access::copy as _,
        "transfer" => access::transfer as _,
        "fill" => access::fill as _,
        "reallocate" => access::reallocate as _,
        "expose" => access::expose as _,
        "print" => views::print as _,
        "copy_memref" => views::copy as _,
        "send" => calls::send as _,
        "receive" => calls::receive as _,
        _ => return None,
    })
}

extern "C" fn guard(fails: u64, site: Site, a: i64, b: i64, c: i64) {
    if fails != 0 {
        site.stop(format!("{} {}.", site.op(), site.message(&[a, b, c])));
    }
}

/// Gives the tag of an op's result.
extern "C" fn poison(is_poison: u64, site: Site, a: i64, b: i64) -> u64 {
    if is_poison == 0 { 0 } else { origins::tag(site, Cause::Poison([a, b])).into() }
}

/// What the program does next depends on a value. The site's message says how.
extern "C" fn use_value(shadow: u64, site: Site) {
    if let Some(tag) = origins::tag_in(&shadow.to_le_bytes()) {
        origins::blame(tag, &format!("{} {}", site.message(&[]), site.cite()), site);
    }
}

/// The shadow of a pointer that depends on a value.
extern "C" fn spoil(shadow: u64, block: Option<BlockRef>) -> Option<BlockRef> {
    origins::tag_in(&shadow.to_le_bytes()).map(Block::bad).or(block)
}

/// A pointer leaves the program, if there is a block.
extern "C" fn return_pointer(block: Option<BlockRef>, site: Site) {
    if let Some(block) = block.filter(|it| it.kind == Kind::Stack && it.ended.get().is_some()) {
        let (op, name) = (site.op(), block.name());
        site.stop(format!(
            "{op} gives out {name}, which is on the stack of a call that has ended."
        ));
    }
}
