//! Loads and stores: each is checked, and moves a shadow beside its value.

use super::function::Function;
use lowerdeck_llvm::handles::{Opcode, Part, Ty, Val};

/// How the lanes of a masked access lie in memory.
#[derive(Clone, Copy, PartialEq)]
pub enum Lanes {
    InOrder,
    /// Those that are on follow each other.
    Packed,
    Scattered,
}

/// Whether memory has a byte of shadow for each byte of the shadow of a scalar or a vector. A
/// vector of booleans is packed into bits, and a pointer is found again by its address.
fn is_kept(f: &Function<'_, '_>, of: Ty) -> bool {
    !of.holds_pointers() && f.here.bytes(of) == f.here.bytes(f.here.shadow_type(of))
}

/// The address of a part of the value at a pointer, its size, and the site of an access to it.
fn locate(f: &Function<'_, '_>, pointer: Val, part: &Part) -> (Val, u64, Val) {
    let b = f.here;
    let at = b.as_word(b.offset(pointer, part.offset));
    (at, b.bytes(part.ty), f.sized_site(b.stride(part.ty.scalar())))
}

/// The shadow of what is at a pointer. The blocks of any pointers in it are left to be found.
fn read(f: &mut Function<'_, '_>, pointer: Val, of: Ty) -> Vec<(Part, Val)> {
    let (b, block) = (f.here, f.shadow(pointer));
    let read_part = |part: Part| {
        let (at, bytes, site) = locate(f, pointer, &part);
        let shadow = b.read(block, at, bytes, site);
        let shadow = match part.ty.is_pointer() {
            true => b.load(b.integer_type(64), shadow),
            false if is_kept(f, part.ty) => b.load(b.shadow_type(part.ty), shadow),
            false => b.good(part.ty),
        };
        (part, shadow)
    };
    b.parts(of).into_iter().map(read_part).collect()
}

pub fn load(f: &mut Function<'_, '_>, load: Val) -> Val {
    let (b, parts) = (f.here, read(f, load.operands()[0], load.ty()));
    b.go_after(load);
    parts.into_iter().fold(b.good(load.ty()), |whole, (part, shadow)| {
        let shadow = match part.ty.is_pointer() {
            true => b.spoiled(b.trusted(b.part(load, &part.path)), shadow),
            false => shadow,
        };
        b.with_part(whole, &part.path, shadow)
    })
}

pub fn store(f: &mut Function<'_, '_>, pointer: Val, of: Ty, shadow: Val) {
    let (b, block) = (f.here, f.shadow(pointer));
    for part in b.parts(of) {
        let (at, bytes, site) = locate(f, pointer, &part);
        let own = match is_kept(f, part.ty) {
            true => b.part(shadow, &part.path),
            false => b.zero(b.integer_type(8 * bytes)),
        };
        b.store(own, b.pointer_hook("write", &[block, at, b.word(bytes), site]));
    }
}

/// For `atomicrmw` and `cmpxchg`, whose results depend on what was there.
pub fn update(f: &mut Function<'_, '_>, atomic: Val) -> Val {
    let (b, operands) = (f.here, atomic.operands());
    let of = operands[1].ty();
    let old = read(f, operands[0], of).remove(0).1;
    let new = if of.holds_pointers() { b.good(of) } else { f.merged(&operands[1..], of) };
    store(f, operands[0], of, if atomic.is_exchange() { new } else { b.spoiled(new, old) });
    b.go_after(atomic);
    b.spoiled(b.trusted(atomic), old)
}

pub fn allocate_on_stack(f: &mut Function<'_, '_>, alloca: Val) -> Val {
    let (b, count) = (f.here, alloca.operands()[0]);
    f.demand_all(&[count], "the size in");
    b.go_after(alloca);
    let Some(frame) = f.frame else { return b.trusted(alloca) };
    let each = b.word(b.stride(alloca.allocated_type()));
    let size = b.binary(Opcode::LLVMMul, b.as_word(count), each);
    b.pointer_hook("push", &[frame, b.as_word(alloca), size, f.sized_site(0)])
}

/// A masked load or store. `values` are those to be stored, or those of the lanes that are off.
/// Gives the shadow of what a load gives.
pub fn masked(f: &mut Function<'_, '_>, lanes: Lanes, writes: bool, operands: [Val; 3]) -> Val {
    let (b, [pointer, mask, values]) = (f.here, operands);
    let (of, block) = (values.ty(), f.shadow(pointer));
    let count = of.lanes().unwrap_or_default();
    f.demand_all(&[mask], "the mask of");
    if !is_kept(f, of) {
        b.hook("expose", None, &[b.find(block, b.null())]);
        return b.good(of);
    }
    let (words, size) = (b.integer_type(64).with_lanes(of.lanes()), b.bytes(of.scalar()));
    let addresses = if lanes == Lanes::Scattered {
        if pointer.opcode() == Some(Opcode::LLVMGetElementPtr) {
            let indices = f.merged(&pointer.operands()[1..], words);
            f.demand(b.select(mask, indices, b.zero(words)), "an index in");
        }
        b.address(pointer, words)
    } else {
        let step = if lanes == Lanes::InOrder { size } else { 0 };
        let offsets: Vec<_> = (0..count.into()).map(|lane: u64| b.word(lane * step)).collect();
        let first = b.splat(b.as_word(pointer), of.lanes());
        b.binary(Opcode::LLVMAdd, first, b.constant_vector(&offsets))
    };
    let [addresses, shadows] =
        [b.select(mask, addresses, b.zero(words)), f.shadow(values)].map(|it| {
            let room = f.start.alloca(it.ty());
            b.store(it, room);
            room
        });
    let (count, is_packed) = (b.word(count.into()), b.word((lanes == Lanes::Packed).into()));
    let arguments = [block, addresses, shadows, count, is_packed, f.sized_site(size)];
    b.hook(if writes { "write_lanes" } else { "read_lanes" }, None, &arguments);
    b.load(b.shadow_type(of), shadows)
}
