//! What a schedule knows of a CPU's vector registers, and the sizes that follow from them.

use crate::{
    folds::{Contraction, Role},
    linear::Linear,
    schedule::Size,
};
use lowerdeck_mlir::{Failure, Op, Options, TypeExt, TypeLike};

pub const VECTOR_BITS: (&str, &str, &str) =
    ("vector-bits", "256", "The width of a vector register");
pub const REGISTERS: (&str, &str, &str) =
    ("registers", "16", "How many vector registers there are");

/// Each row needs an address in a register of its own, and x86 has few.
const MOST_ROWS: i64 = 8;

#[derive(Clone, Copy)]
pub struct Registers {
    pub bits: i64,
    pub count: i64,
}

pub const ROWS: Size =
    Size { attribute: "cpu.rows", meaning: "rows of the register tile", most: 32 };
pub const VECTORS: Size =
    Size { attribute: "cpu.vectors", meaning: "registers across the register tile", most: 16 };
pub const DEPTH: Size =
    Size { attribute: "cpu.depth", meaning: "terms in a packed block", most: 1 << 16 };
pub const WIDTH: Size =
    Size { attribute: "cpu.width", meaning: "columns in a packed block", most: 1 << 16 };
pub const UNROLL: Size =
    Size { attribute: "cpu.unroll", meaning: "registers that one turn fills", most: 16 };
pub const PARTS: Size =
    Size { attribute: "cpu.parts", meaning: "parts of the reduction, for the threads", most: 1024 };

impl Registers {
    pub fn read(options: &Options, module: Op) -> Result<Self, Failure> {
        let bits = options.number(VECTOR_BITS.0, 64..=2048, module)?.next_power_of_two() as i64;
        Ok(Self { bits, count: options.number(REGISTERS.0, 8..=64, module)? as i64 })
    }

    /// How many of a contraction's sums a register holds. Those of 16-bit floats are kept in f32.
    pub fn sums(self, contraction: &Contraction) -> i64 {
        let of = contraction.fold.term.r#type();
        let least = if of.is_float() { 32 } else { 8 };
        (self.bits / i64::from(of.bits().unwrap_or(64).max(least))).max(1)
    }

    /// The register tile is as large as leaves room for a row of the right factor and an element of
    /// the left. The packed block takes up to half of the second cache of such a CPU.
    pub fn for_contraction(self, linear: &Linear, contraction: &Contraction) -> [(Size, i64); 4] {
        let [rows, columns] =
            [Role::Rows, Role::Columns].map(|role| linear.space.turns(contraction.loops(role)));
        let lanes = self.sums(contraction);
        let vectors = (self.count / 8).min((columns + lanes - 1) / lanes).max(1);
        let most = ((self.count - vectors - 1) / vectors).min(MOST_ROWS);
        // A last strip that is not full costs as much as the others.
        let cost = |height: &i64| (rows + height - 1) / height * (8 * height + vectors);
        let height = (1..=most).rev().min_by_key(cost).unwrap_or(1);
        let width = (256 * 32 * lanes / self.bits / (vectors * lanes)).max(1) * vectors * lanes;
        [(ROWS, height), (VECTORS, vectors), (DEPTH, self.bits.clamp(256, 512)), (WIDTH, width)]
    }

    /// Enough for the next op to start while the last is under way, and few enough not to spill.
    pub fn unroll(self, linear: &Linear) -> i64 {
        let is_heavy = linear.op.walk().iter().any(|op| matches!(op.dialect(), "math" | "scf"));
        if is_heavy && !linear.reduces() { 2 } else { 4 }
    }
}
