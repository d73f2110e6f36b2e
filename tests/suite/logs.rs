//! Logs of `--mlir-print-ir-after-all`.
