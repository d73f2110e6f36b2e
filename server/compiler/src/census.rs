//! What a module holds, as `auto` and the messages about leftovers need to know it.

use itertools::Itertools;
use lowerdeck_mlir::{Op, Type, TypeExt, TypeLike, layout_of};
use lowerdeck_passes::math_library::is_pasted;
use lowerdeck_tensorflow::passes::is_specialized;
use lowerdeck_text::matches;
use std::collections::BTreeMap;

/// Dialects that translate to LLVM IR as they are.
const TRANSLATABLE: &str =
    "llvm omp acc nvvm rocdl xevm amx x86vector arm_neon arm_sve arm_sme ptr";

/// The ops of TOSA that `tosa-to-linalg` leaves to other passes.
const TOSA_STRUCTURE: &str = "tosa.const* tosa.apply_scale tosa.reshape tosa.slice tosa.pad \
    tosa.concat tosa.cond_if tosa.while_loop tosa.yield";

/// All that a kernel holds, besides any functions of the math library.
const KERNEL: &str = "tf.* tfg.* mhlo.* chlo.* builtin.module func.func func.call func.return arith.constant \
     tensor.cast";

/// The ops that a kernel is written in.
pub const KERNEL_OPS: &str = "tf.* tfg.* mhlo.* chlo.*";

#[derive(Clone, Copy)]
pub struct Tally {
    pub count: usize,
    is_registered: bool,
}

pub struct Census {
    pub total: usize,
    /// There are tf ops, and others that compute something too.
    pub is_mixed: bool,
    tallies: BTreeMap<&'static str, Tally>,
}

impl Census {
    pub fn of(ops: &[Op]) -> Self {
        Self::counting(ops, |_| [])
    }

    pub fn with_marks(ops: &[Op]) -> Self {
        Self::counting(ops, marks)
    }

    fn counting<M: IntoIterator<Item = &'static str>>(ops: &[Op], marks: fn(Op) -> M) -> Self {
        let mut tallies = BTreeMap::new();
        for &op in ops {
            for name in [op.name()].into_iter().chain(marks(op)) {
                tallies
                    .entry(name)
                    .or_insert_with(|| Tally { count: 0, is_registered: op.is_registered() })
                    .count += 1;
            }
        }
        let has_tf_ops = tallies.keys().any(|name| matches(KERNEL_OPS, name));
        let has_hlo_ops = tallies.keys().any(|name| matches("mhlo.* chlo.*", name));
        let scaffolds = ops.iter().filter(|&&op| has_hlo_ops && is_specialized(op)).collect_vec();
        let is_own = |&op: &Op| {
            (!matches(KERNEL, op.name()) || op.name().ends_with("reshape"))
                && !op.ancestors().any(|it| is_pasted(it) || scaffolds.contains(&&it))
        };
        Self { total: ops.len(), is_mixed: has_tf_ops && ops.iter().any(is_own), tallies }
    }

    /// How many ops match any of the patterns, which are separated by spaces.
    pub fn count(&self, patterns: &str) -> usize {
        let matching = self.tallies.iter().filter(|(name, _)| matches(patterns, name));
        matching.map(|(_, tally)| tally.count).sum()
    }

    pub fn tally(&self, name: &str) -> Option<Tally> {
        self.tallies.get(name).copied()
    }

    /// The two have as many of each op and mark.
    pub fn is_like(&self, other: &Self) -> bool {
        let count = |(&name, tally): (&&'static str, &Tally)| (name, tally.count);
        self.tallies.iter().map(count).eq(other.tallies.iter().map(count))
    }

    pub fn dialects(&self) -> BTreeMap<String, usize> {
        let counts = self.ops().map(|(name, tally)| (dialect_of(name), tally.count));
        let sums = counts.into_grouping_map().sum();
        sums.into_iter().map(|(dialect, count)| (dialect.to_owned(), count)).collect()
    }

    pub fn has_unregistered(&self) -> bool {
        // Our passes for these need no declarations.
        self.ops().any(|(name, tally)| !tally.is_registered && !matches("tfg.* stablehlo.*", name))
    }

    pub fn has(&self, patterns: &str) -> bool {
        self.count(patterns) > 0
    }

    pub fn ops(&self) -> impl Iterator<Item = (&'static str, Tally)> {
        let ops = self.tallies.iter().filter(|(name, _)| !name.starts_with('<'));
        ops.map(|(&name, &tally)| (name, tally))
    }

    /// The ops that stand between this module and LLVM IR.
    pub fn leftovers(&self) -> impl Iterator<Item = (&'static str, Tally)> {
        self.ops().filter(|(name, _)| {
            !TRANSLATABLE.split(' ').any(|dialect| dialect == dialect_of(name))
                && !matches("builtin.module gpu.module gpu.binary gpu.launch_func", name)
        })
    }
}

fn dialect_of(name: &str) -> &str {
    name.split_once('.').map_or(name, |(dialect, _)| dialect)
}

/// What an op's name does not tell. A census counts these beside the names.
pub fn marks(op: Op) -> impl Iterator<Item = &'static str> {
    let (name, dialect) = (op.name(), op.dialect());
    let mut types = Vec::new();
    if dialect != "llvm" {
        types.extend(op.operands().iter().chain(&op.results()).map(|value| value.r#type()));
    }
    if name == "func.func" {
        types.extend(op.signature().into_iter().flat_map(|(ins, outs)| [ins, outs]).flatten());
    }
    let tensor = types.iter().any(|of| of.is_tensor());
    let scalar_math = matches!(dialect, "arith" | "math" | "complex") && name != "arith.constant";
    let script = name == "transform.named_sequence"
        && op.symbol().is_some_and(|symbol| symbol == "__transform_main");
    let makes_memrefs = matches("func.func memref.alloc memref.alloca memref.get_global", name);
    let is_unstrided = |of: &Type| of.is_mem_ref() && layout_of(*of).is_none();
    [
        ("<tensor>", tensor),
        ("<tensor-math>", tensor && scalar_math),
        ("<tensor-in-vector-op>", tensor && dialect == "vector"),
        ("<tensor-in-affine-op>", tensor && dialect == "affine"),
        ("<tensor-in-vector-mask>", tensor && name == "vector.mask"),
        ("<tosa-arithmetic>", dialect == "tosa" && !matches(TOSA_STRUCTURE, name)),
        ("<quantized>", types.iter().any(|of| of.element().dialect_name() == "quant")),
        ("<unstrided-memref>", makes_memrefs && types.iter().any(is_unstrided)),
        ("<sparse>", tensor && types.iter().any(|of| of.has_encoding())),
        ("<script>", script),
    ]
    .into_iter()
    .filter_map(|(mark, applies)| applies.then_some(mark))
    .chain(lowerdeck_tensorflow::passes::marks(op, &types))
    .chain(lowerdeck_passes::marks(op, &types))
}
