//! The splits of a ragged tensor, and the counting of what they hold.

use lowerdeck_mlir::{Builder, Type, TypeExt, Value};

/// More than any memory holds, and few enough that no count of bytes overflows.
pub const MAX_ELEMENTS: u64 = 1 << 48;

/// How many items a level may have, where splits of this type count them.
pub fn most_counted_by(splits: Type) -> u64 {
    if splits.bits() == Some(32) { i32::MAX as u64 } else { MAX_ELEMENTS }
}

/// `total + more`, which must not be over `most`. `total` is not.
pub fn add_up_to(b: Builder, most: Value, total: Value, more: Value, message: &str) -> Value {
    b.assert(b.compare("ule", more, b.subi(most, total)), message);
    b.addi(total, more)
}

/// Splits for `rows` rows, with the first, which is zero, in place.
pub fn new_splits(b: Builder, rows: Value, of: Type) -> Value {
    let splits = b.alloc(b.addi(rows, b.index(1)), of);
    b.store(b.number(0, of), splits, &[b.index(0)]);
    splits
}

pub fn set_row_end(b: Builder, splits: Value, row: Value, end: Value) {
    b.store(b.index_cast(end, splits.r#type().element()), splits, &[b.addi(row, b.index(1))]);
}
