//! `lowerdeck gen --platform gpu`, and a C program on its library.

use super::with_mock;
use crate::{
    cli::{lowerdeck, run},
    generate::build_c,
};
use std::fs;

#[test]
fn a_c_program_calls_the_kernels() {
    let folder = tempfile::tempdir().unwrap();
    let flags = "gen neg add_v2 --types f32 --gpu-arch sm_75 --out . --platform gpu";
    let flags: Vec<_> = flags.split(' ').collect();
    assert!(lowerdeck(folder.path(), &flags[..9]).stderr.contains("needs --platform gpu"));
    assert_eq!(lowerdeck(folder.path(), &flags).stderr, "");
    let [object, ptx] = ["o", "ptx"].map(|extension| {
        let bytes = fs::read(folder.path().join(format!("neg_gpu_f32_f32.{extension}"))).unwrap();
        String::from_utf8_lossy(&bytes).into_owned()
    });
    assert!(ptx.contains(".target sm_75") && object.contains(&ptx));

    let mut program = build_c(folder.path(), "on_a_gpu.c");
    let ran = run(with_mock(&mut program));
    let wanted =
        "allocating on the GPU failed: mock failure (CUDA error 2)\n3 elements\n3 elements\n";
    assert_eq!((ran.status, &*ran.stdout), (0, wanted));
    // Nothing is loaded before `main`, nor launched after an error, and all is freed.
    let count = |start| ran.stderr.lines().filter(|line| line.starts_with(start)).count();
    assert!(ran.stderr.starts_with("main\n"), "{}", ran.stderr);
    let counts = ["load sm_75", "launch", "copy 12 in", "copy 12 out", "free"].map(count);
    assert_eq!(counts, [2, 2, 3, 2, count("allocate")], "{}", ran.stderr);

    let ran = run(program.env("CUDA_VISIBLE_DEVICES", ""));
    assert_eq!(ran.stdout, "there is no GPU: mock failure (CUDA error 100)\n".repeat(3));
}

#[test]
fn arguments_that_overlap_share_a_block_of_the_device() {
    let source = "!row = memref<4xelem_type>
    func.func @Swap(%x: !row, %y: !row) attributes {tf_entry, llvm.emit_c_interface} {
      affine.parallel (%i) = (0) to (1) {
        %first = affine.load %x[%i] : !row
        %second = affine.load %y[%i] : !row
        affine.store %second, %x[%i] : !row
        affine.store %first, %y[%i] : !row
      }
      return
    }";
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("swap.mlir"), source).unwrap();
    let flags = ["gen", "swap.mlir", "--types", "f32", "--out", ".", "--platform", "gpu"];
    assert_eq!(lowerdeck(folder.path(), &flags).stderr, "");
    let ran = run(with_mock(&mut build_c(folder.path(), "overlapping.c")));
    // The mock runs no kernel, so each element must come back to where it was.
    assert_eq!((ran.status, &*ran.stdout), (0, "0 1 2 3 4 5 6 7 \n"));
    let sizes = ran.stderr.lines().filter_map(|line| line.strip_prefix("allocate "));
    assert_eq!(sizes.collect::<Vec<_>>(), ["24", "16", "16"], "{}", ran.stderr);
    assert_eq!(ran.stderr.matches("free").count(), 3);
}
