//! Safe calls to MLIR's greedy driver and its transform interpreter.
//!
//! Of the handles into the module that they change, only its own is good afterwards.

use crate::{Module, Op};
use melior::StringRef;
use mlir_sys as sys;
use std::ffi::c_void;

/// How often the driver goes over the whole module: MLIR's default.
const SWEEPS: i64 = 10;

/// What a `pdl.apply_native_rewrite` of this name does with its one op. True erases the op.
pub type Native<'a> = (String, Box<dyn Fn(Op) -> bool + 'a>);

/// Applies a verified module of PDL patterns, and says whether they came to an end. Nothing is
/// folded or merged, so the change is the patterns' own, less the ops that nothing uses.
pub fn apply_greedily(patterns: Module, natives: &[Native<'_>], to: Op, per_sweep: usize) -> bool {
    unsafe extern "C" fn call(
        rewriter: sys::MlirPatternRewriter,
        _: sys::MlirPDLResultList,
        _: usize,
        values: *mut sys::MlirPDLValue,
        native: *mut c_void,
    ) -> sys::MlirLogicalResult {
        // SAFETY: `native` is an item of `calls`, and each call of one passes a live op.
        unsafe {
            let &(root, (_, work)) = &*native.cast::<(Op, &Native<'_>)>();
            let op = sys::mlirPDLValueAsOperation(*values);
            let erases = work(root.stamp().op(op));
            root.end_era();
            if erases {
                sys::mlirRewriterBaseEraseOp(sys::mlirPatternRewriterAsBase(rewriter), op);
            }
        }
        sys::MlirLogicalResult { value: 1 }
    }
    assert!(to.parent().is_none(), "the patterns are for a whole module");
    let calls: Vec<_> = natives.iter().map(|native| (to, native)).collect();
    // SAFETY: each object takes over the contents of the one that it is made from, and is destroyed
    // once. `calls` outlives them all.
    unsafe {
        let module = sys::mlirPDLPatternModuleFromModule(patterns.into_raw());
        for native in &calls {
            let (name, user) = (StringRef::new(&native.1.0).to_raw(), std::ptr::from_ref(native));
            sys::mlirPDLPatternModuleRegisterRewriteFunction(module, name, Some(call), user as _);
        }
        let set = sys::mlirRewritePatternSetFromPDLPatternModule(module);
        let frozen = sys::mlirFreezeRewritePattern(set);
        let config = sys::mlirGreedyRewriteDriverConfigCreate();
        sys::mlirGreedyRewriteDriverConfigSetMaxIterations(config, SWEEPS);
        sys::mlirGreedyRewriteDriverConfigSetMaxNumRewrites(config, per_sweep as i64);
        sys::mlirGreedyRewriteDriverConfigEnableFolding(config, false);
        sys::mlirGreedyRewriteDriverConfigEnableConstantCSE(config, false);
        sys::mlirGreedyRewriteDriverConfigSetRegionSimplificationLevel(
            config,
            sys::MlirGreedySimplifyRegionLevel_MLIR_GREEDY_SIMPLIFY_REGION_LEVEL_DISABLED,
        );
        let ended =
            to.hand_over(|to| sys::mlirApplyPatternsAndFoldGreedilyWithOp(to, frozen, config));
        sys::mlirGreedyRewriteDriverConfigDestroy(config);
        sys::mlirFrozenRewritePatternSetDestroy(frozen);
        sys::mlirRewritePatternSetDestroy(set);
        sys::mlirPDLPatternModuleDestroy(module);
        ended.value != 0
    }
}

/// Runs `entry`, a sequence in the verified module `script`. The errors go to the handler.
pub fn interpret(script: Op, entry: Op, payload: Op) -> bool {
    let (script, entry) = (script.raw(), entry.raw());
    // SAFETY: the ops are live, and the options are destroyed once.
    unsafe {
        let options = sys::mlirTransformOptionsCreate();
        sys::mlirTransformOptionsEnforceSingleTopLevelTransformOp(options, false);
        let ran = payload.hand_over(|payload| {
            sys::mlirTransformApplyNamedSequence(payload, entry, script, options)
        });
        sys::mlirTransformOptionsDestroy(options);
        ran.value != 0
    }
}
