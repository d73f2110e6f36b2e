//! What is done before each read and write: it is held to the device's memory, to its alignment and
//! to the other threads' accesses, and it is counted.

use super::{
    current::{CURRENT, Current, Pause, Suspect, pause},
    memory::Kind,
    meter::Instruction,
    names::{Site, Way},
    races::Rival,
};
use lowerdeck_api::Access;

pub extern "C" fn access(address: usize, bytes: usize, alignment: usize, way: Way, site: Site) {
    loop {
        match CURRENT.with_borrow_mut(|it| check(it, address, bytes, alignment, way, site)) {
            Ok(false) => return,
            Ok(true) => pause(Pause::Turn),
            Err(fault) => pause(Pause::Fault(fault)),
        }
    }
}

/// True if the thread should let the others run first.
#[inline]
fn check(
    current: &mut Current,
    address: usize,
    bytes: usize,
    alignment: usize,
    way: Way,
    site: Site,
) -> Result<bool, String> {
    current.judge_suspect()?;
    if bytes == 0 || current.stack.contains(&address) {
        return Ok(false);
    }
    if current.meter.is_turn_over() {
        return Ok(true);
    }
    current.site = site;
    let (element, writes) = (way.element(), way.element() > 0);
    let fault =
        |what: String| format!("{} {bytes} bytes {what}", if writes { "writes" } else { "reads" });
    let (region, offset) = current.memory.find(address, bytes).map_err(fault)?;
    if address & (alignment - 1) != 0 {
        let what = format!("at an address that is not a multiple of {alignment}: it is misaligned");
        return Err(fault(what));
    }
    if writes && current.is_watched {
        region.note_writer([offset, bytes], element, current.place);
    }
    let own = current.clock.stamp(current.place[1] as usize, way.has(Way::ATOMIC), site.place());
    let (kind, span) = (region.kind, [offset, bytes]);
    if let Some(rival) = region.history.note(&mut current.clock, span, own, writes) {
        let fault = fault(race(current, kind, offset, &rival));
        if !writes || way.has(Way::ATOMIC) {
            return Err(fault);
        }
        // SAFETY: the bytes are in a region.
        let before = unsafe { std::slice::from_raw_parts(address as *const u8, bytes) }.to_vec();
        current.suspect = Some(Suspect { address, before, site, fault });
    }
    if way.has(Way::RELEASES) {
        current.clock.fence();
    }
    if way.has(Way::UNCOUNTED) {
        return Ok(false);
    }
    let access = match (kind == Kind::Shared, writes) {
        (false, false) => Access::GlobalLoad,
        (false, true) => Access::GlobalStore,
        (true, false) => Access::SharedLoad,
        (true, true) => Access::SharedStore,
    };
    let (bytes, alignment) = (bytes as u32, alignment as u32);
    let instruction = Instruction { place: site.place(), access, bytes, alignment };
    current.meter.note(site.number(), instruction, address);
    Ok(false)
}

#[cold]
fn race(current: &Current, kind: Kind, offset: usize, &Rival { stamp, wrote }: &Rival) -> String {
    let block = current.clock.block_of(stamp) as u64;
    let (other, line) =
        (current.name([block, stamp.thread() as u64]), current.on_line(stamp.place()));
    let cause = match block == current.place[0] {
        true => "No barrier stands between the two",
        false => "Blocks run in no order",
    };
    let verb = if wrote { "writes" } else { "reads" };
    format!(
        "at byte {offset} of {}, which {other} {verb}{line}. {cause}, so this is a data race",
        kind.name()
    )
}
