//! Compiles the C++ that reaches what MLIR's C API does not.

#[path = "cpp/compile.rs"]
mod cpp;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    cpp::compile("lowerdeck_bridge")
}
