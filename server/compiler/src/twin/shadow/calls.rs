//! Shadows across the calls of the program's own functions, by the runtime's channel.

use super::{emit::Emit, function::Function};
use lowerdeck_llvm::handles::{Opcode, Part, Ty, Val};
use lowerdeck_runtime::checks::{CHANNEL_BYTES, CHANNEL_START};

/// Each part of each value that has room in the channel, with where it is there.
fn slots(b: &Emit<'_>, types: &[Ty]) -> Vec<(usize, Part)> {
    let parts = types
        .iter()
        .enumerate()
        .flat_map(|(index, &of)| b.parts(of).into_iter().map(move |part| (index, part)));
    let mut next = CHANNEL_START as u64;
    let placed = parts.map(|(index, part)| {
        let offset = next;
        next += b.bytes(b.shadow_type(part.ty));
        (next <= CHANNEL_BYTES as u64).then_some((index, Part { offset, ..part }))
    });
    placed.flatten().collect()
}

fn key(b: &Emit<'_>, function: Val, is_result: bool) -> Val {
    b.binary(Opcode::LLVMAdd, b.as_word(function), b.word(is_result.into()))
}

fn types_of(values: &[Val]) -> Vec<Ty> {
    values.iter().map(|value| value.ty()).collect()
}

/// `is_wanted` tells by its index whether the receiver looks at a value.
fn send(f: &mut Function<'_, '_>, key: Val, values: &[Val], is_wanted: impl Fn(usize) -> bool) {
    let b = f.here;
    let channel = b.pointer_hook("send", &[key]);
    for (index, part) in slots(b, &types_of(values)).into_iter().filter(|it| is_wanted(it.0)) {
        b.store(b.part(f.shadow(values[index]), &part.path), b.offset(channel, part.offset));
    }
}

/// Records the shadows of the values that have any, and gives the channel.
fn receive(f: &mut Function<'_, '_>, b: &Emit<'_>, key: Val, values: &[Val]) -> Val {
    let channel = b.pointer_hook("receive", &[key]);
    let slots = slots(b, &types_of(values));
    for (index, &value) in values.iter().enumerate().filter(|it| f.taint.has_shadow(*it.1)) {
        let parts = slots.iter().filter(|slot| slot.0 == index).map(|slot| &slot.1);
        let is_whole = parts.clone().count() == b.parts(value.ty()).len();
        let start = if is_whole { b.good(value.ty()) } else { b.trusted(value) };
        let shadow = parts.fold(start, |whole, part| {
            let own = b.load(b.shadow_type(part.ty), b.offset(channel, part.offset));
            let own =
                if part.ty.is_pointer() { b.find(own, b.part(value, &part.path)) } else { own };
            b.with_part(whole, &part.path, own)
        });
        f.shadows.insert(value, shadow);
    }
    channel
}

/// Gives whether the function was called from outside the program.
pub fn enter(f: &mut Function<'_, '_>, function: Val) -> Val {
    let b = f.start;
    let channel = receive(f, b, key(b, function, false), &function.parameters());
    b.is_zero(b.load(b.integer_type(8), channel))
}

pub fn call(f: &mut Function<'_, '_>, call: Val, callee: Val, arguments: &[Val]) {
    let (b, taint) = (f.here, f.taint);
    let parameters = callee.is_function().then(|| callee.parameters());
    let is_wanted = |index: usize| {
        parameters.as_ref().is_none_or(|all| all.get(index).is_some_and(|&it| taint.has_shadow(it)))
    };
    send(f, key(b, callee, false), arguments, is_wanted);
    if taint.has_shadow(call) {
        b.go_after(call);
        receive(f, b, key(b, callee, true), &[call]);
    }
}

/// What goes out of the program must be good.
pub fn leave(f: &mut Function<'_, '_>, exit: Val, is_outermost: Val) {
    let b = f.here;
    if let Some(frame) = f.frame {
        b.hook("leave", None, &[frame, f.sized_site(0)]);
    }
    let Some(&result) = exit.operands().first() else { return };
    let shadow = f.shadow(result);
    if shadow.is_zero() {
        return;
    }
    let numbers = f.merged(&[result], b.integer_type(64));
    f.demand(b.select(is_outermost, numbers, b.zero(numbers.ty())), "the value of");
    for part in b.parts(result.ty()).iter().filter(|part| part.ty.is_pointer()) {
        let block = b.select(is_outermost, b.part(shadow, &part.path), b.null());
        b.hook("return", None, &[block, f.sized_site(0)]);
    }
    send(f, key(b, exit.function(), true), &[result], |_| true);
}
