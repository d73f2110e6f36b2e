//! The named ops of linalg that add up products: matrix products and convolutions.

use super::{
    combining::Kind,
    elementwise::converted,
    operands::stored_form,
    structured::{Loops, operand_lists, result_types, structured},
};
use crate::{
    machine::Value,
    number::Elem,
    writer::{Room, Step, Writer},
};
use itertools::Itertools;

pub const STEPS: &[(Room, Step)] = &[(Room::Anything, contraction)];

/// Each letter is a loop, and an axis is indexed by the sum of its letters.
const OPS: &[(&str, [&str; 3])] = &[
    ("dot", ["k", "k", ""]),
    ("matvec", ["m k", "k", "m"]),
    ("vecmat", ["k", "k n", "n"]),
    ("matmul", ["m k", "k n", "m n"]),
    ("matmul", ["m k", "k n", "m n"]),
    ("matmul", ["m k", "k n", "m n"]),
    ("batch_matmul", ["b m k", "b k n", "b m n"]),
    ("batch_reduce_matmul", ["b m k", "b k n", "m n"]),
    ("conv_1d", ["wx", "x", "w"]),
    ("conv_2d", ["hy wx", "y x", "h w"]),
    ("conv_1d_nwc_wcf", ["n wx c", "x c f", "n w f"]),
    ("conv_2d_nhwc_hwcf", ["n hy wx c", "y x c f", "n h w f"]),
    ("depthwise_conv_2d_nhwc_hwc", ["n hy wx c", "y x c", "n h w c"]),
];

fn contraction(w: &mut Writer) -> Option<Vec<Value>> {
    let (name, operands) = w.choose(OPS);
    let letters = operands.concat().chars().filter(|it| *it != ' ').unique().collect_vec();
    let place = |letter| letters.iter().position(|&it| it == letter).expect("it is listed");
    let map =
        |axes: &str| axes.split_whitespace().map(|it| it.chars().map(place).collect()).collect();
    let reduces = letters.iter().map(|&it| !operands[2].contains(it)).collect_vec();
    let loops = Loops { reduces, maps: operands.map(map).into() };

    let (form, is_small) = (stored_form(w), letters.len() > 3 || name.contains("conv"));
    let size = |_| if is_small { w.between(1, 3) } else { w.shape(form, 2..=2)[0] };
    let sizes = letters.iter().map(size).collect_vec();
    let terms = sizes.iter().zip(&loops.reduces).filter(|it| *it.1).map(|it| it.0).product();
    // The operands are cast to the result's type, which is narrower or wider now and then.
    let (from, other) = (w.elem(), w.elem());
    let to = if other.is_float() == from.is_float() && other.bits() != from.bits() {
        other
    } else {
        from
    };
    let kind = Kind::sum(to, terms).filter(|_| from != Elem::Index && to != Elem::Index)?;
    let [a, b, sum] = [(0, from), (1, from), (2, to)].map(|(operand, elem)| {
        let ty = w.type_of(form, elem, &loops.shape(operand, &sizes));
        Kind { elem, ..kind }.terms(w, &ty)
    });

    let (lists, results) = (operand_lists(w, &[a, b], &[sum]), result_types(w, &[sum]));
    let text = format!("linalg.{name} {lists}{results}");
    Some(structured(w, text, &loops, (&[a, b], &[sum]), Vec::new(), move |_, _, _, items| {
        let [a, b] = [items[0], items[1]].map(|item| converted(from, to, true, item));
        // On i1 the sum is a logical or.
        let kind = if to.bits() == 1 { Kind { op: "ori", ..kind } } else { kind };
        Some(vec![kind.combine(items[2], kind.multiply(a?, b?)?)?])
    }))
}
