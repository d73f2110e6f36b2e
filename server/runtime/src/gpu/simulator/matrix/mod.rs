//! The tensor cores' instructions, which all the lanes of a warp run together.
//!
//! Each lane gives the address of its operands, which lie side by side, and that for its results.

mod fragments;

use super::{
    access::access,
    current::{CURRENT, Pause, exchange, lane, pause},
    grid::WARP,
    names::Way,
};
use fragments::{Fragment, Number, Role};
use itertools::Itertools;
use std::{
    cell::RefCell,
    collections::HashMap,
    ffi::{CStr, c_char},
};

/// What `wmma` asks of a matrix in memory: of its start, and of its stride.
const ALIGNMENTS: [usize; 2] = [32, 16];

#[derive(Clone, Copy)]
enum Instruction {
    Multiply { a: Fragment, b: Fragment, c: Fragment, d: Fragment, saturates: bool },
    LoadMatrices { count: usize, transposes: bool },
    Move { fragment: Fragment, is_by_rows: bool, stores: bool },
}

/// Whether this is an intrinsic that [`run`] takes, less its `llvm.nvvm.`.
pub fn knows(intrinsic: &str) -> bool {
    read(intrinsic).is_some()
}

fn read(intrinsic: &str) -> Option<Instruction> {
    let words = intrinsic.split('.').collect_vec();
    let shape = words.iter().find_map(|word| {
        word.strip_prefix('m')?
            .split(['n', 'k'])
            .map(|it| it.parse().ok())
            .collect_array()
            .and_then(|[m, n, k]| Some([m?, n?, k?]))
    });
    let numbers = words.iter().filter_map(|word| Number::named(word)).collect_vec();
    let fragment = |role, number| Some(Fragment::new(role, shape?, number, words[0] == "wmma"));
    match words[..] {
        ["ldmatrix", "sync", "aligned", "m8n8", count, ..] => Some(Instruction::LoadMatrices {
            count: count.strip_prefix('x')?.parse().ok()?,
            transposes: words.contains(&"trans"),
        }),
        ["wmma", _, verb @ ("load" | "store"), role, layout, "stride", ..] => {
            let role = match role {
                "a" => Role::A,
                "b" => Role::B,
                _ => Role::C,
            };
            let fragment = fragment(role, *numbers.first()?)?;
            Some(Instruction::Move {
                fragment,
                is_by_rows: layout == "row",
                stores: verb == "store",
            })
        }
        ["mma", _, "row", "col", ..] | ["wmma", _, "mma", ..] => {
            use Number::*;
            // A product of f16 is named for its D and its C, and any other for its factors.
            let [a, b, c, d] = match numbers[..] {
                [F16 | F32, F16 | F32] if words[1] == "m8n8k4" => return None,
                [d @ (F16 | F32), c @ (F16 | F32)] => [F16, F16, c, d],
                [of @ (Bf16 | Tf32)] => [of, of, F32, F32],
                [F64] => [F64; 4],
                [a @ (S8 | U8)] if !intrinsic.ends_with('4') => [a, a, S32, S32],
                [a @ (S8 | U8), b @ (S8 | U8)] => [a, b, S32, S32],
                _ => return None,
            };
            let is_of_a_narrow_float = words.iter().any(|word| word.starts_with('e'));
            (!is_of_a_narrow_float).then_some(Instruction::Multiply {
                a: fragment(Role::A, a)?,
                b: fragment(Role::B, b)?,
                c: fragment(Role::C, c)?,
                d: fragment(Role::C, d)?,
                saturates: words.contains(&"satfinite"),
            })
        }
        _ => None,
    }
}

pub unsafe extern "C" fn run(intrinsic: *const c_char, operands: usize, results: usize) {
    thread_local!(static KNOWN: RefCell<HashMap<usize, Option<Instruction>>> = RefCell::default());
    // SAFETY: a constant of the kernel.
    let name = || unsafe { CStr::from_ptr(intrinsic) }.to_string_lossy();
    let known =
        KNOWN.with_borrow_mut(|it| *it.entry(intrinsic as usize).or_insert_with(|| read(&name())));
    let own = [operands, results];
    let offers = exchange(u32::MAX, &raw const own as u64, true);
    if offers.contains(&None) {
        return pause(Pause::Fault("runs a matrix instruction without all of its warp".into()));
    }
    // SAFETY: the first lane goes on first, while the others still wait here with their operands.
    let lanes = || offers.map(|it| unsafe { *(it.unwrap_or_default() as *const [usize; 2]) });
    // SAFETY: the buffers have the sizes of the intrinsic's types.
    unsafe {
        match known {
            Some(Instruction::Multiply { a, b, c, d, saturates }) if lane() == 0 => {
                multiply([a, b, c, d], saturates, &lanes());
            }
            Some(Instruction::LoadMatrices { count, transposes }) => {
                load_matrices(count, transposes, own);
            }
            Some(Instruction::Move { fragment, is_by_rows, stores }) => {
                move_fragment(&fragment, is_by_rows, stores, own);
            }
            _ => {}
        }
    }
}

/// The manual leaves the order and the rounding of the sums open. Here each is rounded once.
unsafe fn multiply([a, b, c, d]: [Fragment; 4], saturates: bool, lanes: &[[usize; 2]; WARP]) {
    let gather = |fragment: Fragment, offset: usize| {
        let mut matrix = vec![0.0; fragment.rows * fragment.columns];
        for (lane, element) in (0..WARP).cartesian_product(0..fragment.length) {
            let [row, column] = fragment.place(lane, element);
            let at = lanes[lane][0] + offset + element * fragment.number.bytes();
            // SAFETY: the caller's.
            matrix[row * fragment.columns + column] = unsafe { fragment.number.read(at) };
        }
        matrix
    };
    let (left, right) = (gather(a, 0), gather(b, a.bytes()));
    let mut sums = gather(c, a.bytes() + b.bytes());
    for (sums, left) in sums.chunks_mut(c.columns).zip(left.chunks(a.columns)) {
        for (x, right) in left.iter().zip(right.chunks(b.columns)) {
            sums.iter_mut().zip(right).for_each(|(sum, y)| *sum += x * y);
        }
    }
    for (lane, element) in (0..WARP).cartesian_product(0..d.length) {
        let ([row, column], at) = (d.place(lane, element), element * d.number.bytes());
        // SAFETY: the caller's.
        unsafe { d.number.write(lanes[lane][1] + at, sums[row * d.columns + column], saturates) };
    }
}

/// Each of eight lanes names a row of a matrix, of eight 16-bit elements.
unsafe fn load_matrices(count: usize, transposes: bool, [operands, results]: [usize; 2]) {
    // SAFETY: the one operand is an address.
    let (own, lane) = (unsafe { *(operands as *const usize) }, lane());
    if lane < 8 * count {
        access(own, 16, 16, Way::READS, CURRENT.with_borrow(|it| it.site));
    }
    let rows = exchange(u32::MAX, own as u64, false);
    for element in 0..2 * count {
        let (across, along) = (lane / 4, lane % 4 * 2 + element % 2);
        let (row, column) = if transposes { (along, across) } else { (across, along) };
        let row = rows[element / 2 * 8 + row].unwrap_or_default() as *const u16;
        // SAFETY: the row's own lane has checked it.
        unsafe { *(results as *mut u16).add(element) = *row.add(column) };
    }
    // No lane may write a row until all have read it.
    exchange(u32::MAX, 0, true);
}

/// The operands are an address, for a store the fragment, and a stride in elements.
unsafe fn move_fragment(
    fragment: &Fragment,
    is_by_rows: bool,
    stores: bool,
    [operands, results]: [usize; 2],
) {
    let (size, after) = (fragment.number.bytes(), operands + size_of::<usize>());
    let (held, stride) = if stores { (after, after + fragment.bytes()) } else { (results, after) };
    // SAFETY: the caller's.
    let (start, stride) =
        unsafe { (*(operands as *const usize), *(stride as *const u32) as usize) };
    if start % ALIGNMENTS[0] != 0 || stride * size % ALIGNMENTS[1] != 0 {
        let [start, stride] = ALIGNMENTS;
        return pause(Pause::Fault(format!(
            "moves a misaligned matrix: it must begin at a multiple of {start} bytes, with a \
             stride that is one of {stride}"
        )));
    }
    let way = if stores { Way::writes(size) } else { Way::READS }.and(Way::UNCOUNTED);
    let (site, lane) = (CURRENT.with_borrow(|it| it.site), lane());
    for element in 0..fragment.length {
        let [row, column] = fragment.place(lane, element);
        let at = if is_by_rows { row * stride + column } else { column * stride + row };
        let (memory, own) = ((start + at * size) as *mut u8, (held + element * size) as *mut u8);
        access(memory as usize, size, size, way, site);
        let (to, from) = if stores { (memory, own) } else { (own, memory) };
        // SAFETY: it has just been checked.
        unsafe { to.copy_from(from, size) };
    }
    exchange(u32::MAX, 0, true);
}
