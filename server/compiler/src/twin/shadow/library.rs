//! Calls of what the program does not define: intrinsics, allocators, and code with no checks.

use super::{
    function::Function,
    memory::{self, Lanes},
};
use lowerdeck_llvm::handles::{Opcode, Val};
use lowerdeck_text::matches;

/// These leave alone what their pointers point to, or hand them on to the program's own code.
const HARMLESS: &str = "llvm.lifetime.* llvm.invariant.* llvm.prefetch* llvm.stack* llvm.assume \
    llvm.experimental.noalias.* lowerdeck_parallel_for __kmpc_fork_call mgpuLaunch* mgpuMemHost* \
    mgpuStream* mgpuEvent* mgpuModule*";
/// These mix their lanes, or those of several threads, in ways that are not followed.
const OPAQUE: &str = "llvm.x86.* llvm.aarch64.* llvm.vp.* llvm.matrix.* llvm.experimental.* \
    llvm.vector.* simulated.*";
/// These have a result, and yet are not called for it.
const FOR_EFFECT: &str = "putchar usleep sleep";

/// The runner library's `printMemref` functions, with the sizes of their elements.
const PRINTED: [(&str, u64); 11] = [
    ("I8", 1),
    ("I16", 2),
    ("I32", 4),
    ("I64", 8),
    ("Ind", 8),
    ("F16", 2),
    ("BF16", 2),
    ("F32", 4),
    ("F64", 8),
    ("C32", 8),
    ("C64", 16),
];

/// The function may be a wrapper that a pass has defined.
pub fn check_printing(f: &Function<'_, '_>, name: &str, arguments: &[Val]) {
    let ending = name.strip_prefix("printMemref");
    if let Some(&(_, size)) = PRINTED.iter().find(|it| Some(it.0) == ending)
        && let &[rank, descriptor] = arguments
        && rank.ty().is_integer()
        && descriptor.ty().is_pointer()
    {
        f.here.hook("print", None, &[f.here.as_word(rank), descriptor, f.sized_site(size)]);
    }
}

/// Gives the shadow of the result, if there is one.
pub fn call(f: &mut Function<'_, '_>, call: Val, name: &str, arguments: &[Val]) -> Option<Val> {
    let b = f.here;
    if let Some(made) = allocation(f, call, name, arguments) {
        f.replaced.push((call, made));
        return made.ty().is_pointer().then(|| b.trusted(made));
    }
    // An intrinsic's name ends in its types.
    let words: Vec<_> = name.split('.').collect();
    let masked = |f: &mut Function<'_, '_>, lanes, writes, order: [usize; 3]| {
        Some(memory::masked(f, lanes, writes, order.map(|at| arguments[at])))
    };
    match (&words[..], arguments) {
        (["llvm", "masked", kind, ..], [_, _, _]) => match *kind {
            "load" => masked(f, Lanes::InOrder, false, [0, 1, 2]),
            "expandload" => masked(f, Lanes::Packed, false, [0, 1, 2]),
            "gather" => masked(f, Lanes::Scattered, false, [0, 1, 2]),
            "store" => masked(f, Lanes::InOrder, true, [1, 2, 0]),
            "compressstore" => masked(f, Lanes::Packed, true, [1, 2, 0]),
            _ => masked(f, Lanes::Scattered, true, [1, 2, 0]),
        },
        (["llvm", "vector", "reduce", ..], _) => Some(f.merged(arguments, call.ty())),
        (["llvm", "vp", "reduce", ..], &[start, lanes, mask, _]) => {
            let on = b.select(mask, f.shadow(lanes), b.good(lanes.ty()));
            Some(b.spoiled(f.merged(&[start, mask], call.ty()), on))
        }
        (
            ["llvm", "memcpy" | "memmove", ..] | ["memcpy" | "memmove" | "mgpuMemcpy"],
            &[to, from, bytes, ..],
        ) if to.ty().is_pointer() && from.ty().is_pointer() => {
            f.demand_all(&[bytes], "the size in");
            let [target, source] = [to, from].map(|pointer| f.shadow(pointer));
            let [to, from, bytes] = [to, from, bytes].map(|it| b.as_word(it));
            b.hook(
                if name == "mgpuMemcpy" { "transfer" } else { "copy" },
                None,
                &[target, to, source, from, bytes, f.sized_site(1)],
            );
            call.ty().is_pointer().then_some(target)
        }
        (["llvm", "memset", ..] | ["memset"], &[to, value, bytes, ..]) if to.ty().is_pointer() => {
            let (block, tag) = (f.shadow(to), b.as_word(f.shadow(value)));
            b.hook("fill", None, &[block, b.as_word(to), b.as_word(bytes), tag, f.sized_site(1)]);
            call.ty().is_pointer().then_some(block)
        }
        (["memrefCopy"], &[size, from, to]) => {
            b.hook("copy_memref", None, &[b.as_word(size), from, to, f.sized_site(0)]);
            None
        }
        (["mgpuMemAlloc"], &[size, _, is_shared]) => {
            b.go_after(call);
            Some(b.pointer_hook(
                "admit",
                &[b.as_word(call), b.as_word(size), b.as_word(is_shared), f.sized_site(0)],
            ))
        }
        (["mgpuMemFree"], &[pointer, ..]) => {
            b.hook("free", None, &[f.shadow(pointer), b.as_word(pointer), f.sized_site(0)]);
            None
        }
        _ => unchecked(f, call, name, arguments),
    }
}

/// What takes the place of a call of an allocator.
fn allocation(f: &mut Function<'_, '_>, call: Val, name: &str, arguments: &[Val]) -> Option<Val> {
    let (b, site) = (f.here, f.sized_site(0));
    let name = name.strip_prefix("_mlir_memref_to_llvm_").map_or(name, |name| match name {
        "alloc" => "malloc",
        other => other,
    });
    if let ("free", &[pointer]) = (name, arguments)
        && pointer.ty().is_pointer()
    {
        return Some(b.hook("free", None, &[f.shadow(pointer), b.as_word(pointer), site]));
    }
    if call.ty() != b.pointer_type() {
        return None;
    }
    let (size, alignment, is_zeroed) = match (name, arguments) {
        ("malloc", &[size]) => (b.as_word(size), b.word(0), 0),
        ("aligned_alloc", &[alignment, size]) => (b.as_word(size), b.as_word(alignment), 0),
        ("calloc", &[count, size]) => {
            (b.binary(Opcode::LLVMMul, b.as_word(count), b.as_word(size)), b.word(0), 1)
        }
        ("realloc", &[old, size]) if old.ty().is_pointer() => {
            let arguments = [f.shadow(old), b.as_word(old), b.as_word(size), site];
            return Some(b.pointer_hook("reallocate", &arguments));
        }
        _ => return None,
    };
    f.demand_all(arguments, "the size in");
    Some(b.pointer_hook("allocate", &[size, alignment, b.word(is_zeroed), site]))
}

/// A function of numbers alone, such as `expf`, passes bad values on as an instruction does. Any
/// other may print them.
fn unchecked(f: &mut Function<'_, '_>, call: Val, name: &str, arguments: &[Val]) -> Option<Val> {
    let (b, has_result, is_followed) = (f.here, call.ty().is_sized(), !matches(OPAQUE, name));
    let is_library = is_followed && !name.starts_with("llvm.");
    for &argument in arguments.iter().filter(|_| !matches(HARMLESS, name)) {
        for part in b.parts(argument.ty()).iter().filter(|part| part.ty.is_pointer()) {
            b.hook("expose", None, &[b.part(f.shadow(argument), &part.path)]);
        }
        // As `memref.extract_aligned_pointer_as_index` gives it, an address may be a number.
        if is_library && argument.ty() == b.integer_type(64) && !argument.is_constant() {
            b.hook("expose", None, &[b.find(b.null(), argument)]);
        }
    }
    let has_pointers = arguments.iter().chain([&call]).any(|it| it.ty().holds_pointers());
    if has_result && !has_pointers && is_followed && !matches(FOR_EFFECT, name) {
        let parts = b.parts(call.ty());
        return Some(parts.iter().fold(b.good(call.ty()), |whole, part| {
            b.with_part(whole, &part.path, f.merged(arguments, part.ty))
        }));
    }
    if is_library {
        f.demand_all(arguments, "what is given to");
    }
    b.go_after(call);
    has_result.then(|| b.trusted(call))
}
