//! What a rule can work out. A function with no answer keeps its rule from applying.

mod affine;
mod answers;
mod attributes;
mod llvm;
mod reshape;
mod shaped;
mod sparse;

use super::{scope::Scope, statements::BODY};
use crate::tokens::{Tokens, items};
use answers::{holds, index, is_number};
use attributes::constant;
use shaped::Shaped;

pub type Function = fn(&[&str], &mut Scope<'_>) -> Option<String>;

const FUNCTIONS: &[(&str, Function)] = &[
    // Where the op stands.
    ("$in", |a, scope| holds(scope.is_in(a[0]))),
    ("$on", |a, scope| holds(a[0].split_whitespace().any(|start| scope.op.starts_with(start)))),
    ("$written", |a, scope| holds(a[0].split_whitespace().any(|name| scope.op == name))),
    ("$after", |a, scope| holds(scope.previous.ends_with(a[0]))),
    ("$is_llvm_function", |a, scope| holds(scope.is_llvm_function(a[0]))),
    // Text.
    ("$begins", |a, _| holds(a[1].split_whitespace().any(|start| a[0].starts_with(start)))),
    ("$holds", |a, _| holds(Tokens::new(a[0]).texts().any(|word| word == a[1]))),
    ("$has_body", |a, _| {
        let tokens = Tokens::new(a[0]);
        let opens_last = |&at: &usize| tokens.after(at) == tokens.all.len() && tokens.at(at) == "{";
        let last = (1..tokens.all.len()).find(opens_last);
        holds(a[0].contains(BODY) || last.is_some_and(|at| tokens.at(at - 1) != "attributes"))
    }),
    ("$same", |a, _| holds(a[0] == a[1])),
    ("$is_number", |a, _| holds(is_number(a[0]))),
    ("$unquote", |a, _| Some(a[0].strip_prefix('"')?.strip_suffix('"')?.to_owned())),
    ("$replace", |a, _| a[0].contains(a[1]).then(|| a[0].replace(a[1], a[2]))),
    ("$last_word", |a, _| Some(a[0].trim_matches('"').rsplit(['.', '<']).next()?.replace('>', ""))),
    ("$choose", |a, _| {
        let mut choices = a[1].split(',').filter_map(|choice| choice.trim().split_once(' '));
        choices.find(|(old, _)| *old == a[0]).map(|(_, new)| new.to_owned())
    }),
    // Lists.
    ("$count", |a, _| Some(items(a[0]).len().to_string())),
    ("$take", |a, _| Some(items(a[0]).get(..a[1].parse().ok()?)?.join(", "))),
    ("$drop", |a, _| Some(items(a[0]).get(a[1].parse().ok()?..)?.join(", "))),
    // A handle for the tiled op, and one for each loop. A size of zero makes no loop.
    ("$tiling_handles", |a, _| {
        let loops = items(a[0]).into_iter().filter(|size| *size != "0").count();
        Some(vec!["!pdl.operation"; 1 + loops].join(", "))
    }),
    ("$clause", |a, _| {
        Some(if a[1].is_empty() { String::new() } else { format!("{}({} : {})", a[0], a[1], a[2]) })
    }),
    // Ops to add.
    ("$value", |a, scope| Some(scope.add(a[0]))),
    ("$unused", |_, scope| Some(scope.new_value())),
    ("$index", |a, scope| Some(if is_number(a[0]) { index(a[0], scope) } else { a[0].into() })),
    ("$as_index", |a, scope| {
        let cast = format!("arith.index_castui {} : {} to index", a[0], a[1]);
        Some(if a[1] == "index" { a[0].into() } else { scope.add(&cast) })
    }),
    ("$constant", |a, scope| constant(a[0], scope)),
    ("$loop_indices", |a, _| {
        let names = items(a[0]).into_iter().filter_map(|argument| argument.split(':').next());
        let op = |(name, loop_)| format!("\x0c{} = linalg.index {loop_} : index", str::trim(name));
        Some(names.zip(0..).map(op).collect())
    }),
    // Shaped types.
    ("$is", |a, scope| holds(Shaped::read(a[0], scope)?.kind == a[1])),
    ("$is_static", |a, scope| holds(Shaped::read(a[0], scope)?.sizes().is_some())),
    ("$is_float", |a, scope| holds(shaped::element(a[0], scope).contains('f'))),
    ("$rank", |a, scope| Some(Shaped::read(a[0], scope)?.dims.len().to_string())),
    ("$sizes_of", |a, scope| Some(Shaped::read(a[0], scope)?.dims.join(", "))),
    ("$element", |a, scope| Some(shaped::element(a[0], scope))),
    ("$tensor_of", shaped::tensor_of),
    ("$indexed", shaped::indexed),
    ("$dynamic_sizes", shaped::dynamic_sizes),
    ("$completed", shaped::completed),
    ("$with_rank", shaped::with_rank),
    ("$as_pixel", shaped::as_pixel),
    ("$neutral", shaped::neutral),
    ("$as_lists", reshape::groups),
    ("$reshape", reshape::direction),
    ("$output_shape", reshape::output_shape),
    // Attributes.
    ("$attr", attributes::value),
    ("$without", attributes::without),
    ("$implied", attributes::without),
    ("$with", attributes::with),
    ("$fields", attributes::fields),
    ("$zero_point", attributes::zero_point),
    ("$integers", |a, _| attributes::integers(a[0])),
    ("$array", attributes::array),
    ("$number", attributes::number),
    ("$length", attributes::length),
    ("$input_count", attributes::input_count),
    ("$negated", attributes::negated),
    ("$tosa_shape", attributes::tosa_shape),
    ("$is_affine", affine::is_affine),
    ("$sparse_encoding", sparse::encoding),
    // The LLVM dialect.
    ("$from_llvm_ir", |a, _| llvm::from_ir(a[0])),
    ("$llvm_scalars", |a, _| Some(llvm::with_builtin_scalars(a[0]))),
    ("$llvm_type", |a, _| Some(llvm::prefixed(a[0]))),
    ("$pointee", llvm::pointee),
    ("$literals", llvm::literals),
    ("$types_of_the_rest", llvm::types_of_the_rest),
    ("$variadic_type", llvm::variadic_type),
    ("$llvm_constant", llvm::constant),
];

pub fn named(name: &str) -> Option<Function> {
    FUNCTIONS.iter().find(|(own, _)| *own == name).map(|&(_, function)| function)
}
