//! `lowerdeck gen`, and C programs on its libraries.

use crate::{
    cli::{lowerdeck, run},
    server::{llvm_tool, repository},
};
use std::{fs, path::Path, process::Command};

/// Builds a program of tests/c on the library in `folder`, and gives the command to run it.
pub fn build_c(folder: &Path, program: &str) -> Command {
    let mut cc = Command::new("cc");
    cc.current_dir(folder).args([
        "-std=c11",
        "-O2",
        "-Wall",
        "-Wextra",
        "-Wpedantic",
        "-Werror",
        "-I.",
    ]);
    let built =
        cc.arg(repository().join("tests/c").join(program)).args(["liblowerdeck_kernels.a", "-lm"]);
    assert!(built.status().unwrap().success());
    Command::new(folder.join("a.out"))
}

#[test]
fn a_c_program_calls_the_kernels() {
    let folder = tempfile::tempdir().unwrap();
    let twice = "func @Twice_platform_elem_type(%x: tensor<?xelem_type>) -> tensor<?xelem_type>\r
        attributes {tf_entry, llvm.emit_c_interface} {\r
      %0 = \"tf.AddV2\"(%x, %x)\r
          : (tensor<?xelem_type>, tensor<?xelem_type>) -> tensor<?xelem_type>\r
      return %0 : tensor<?xelem_type>\r
    }";
    fs::write(folder.path().join("twice.mlir.tmpl"), twice).unwrap();
    let flags = [
        "gen",
        "div",
        "less",
        "twice.mlir.tmpl",
        "--types",
        "i32,f32",
        "--tile-size",
        "1000",
        "--out",
        "lib",
    ];
    assert_eq!(lowerdeck(folder.path(), &flags).stderr, "");

    let out = folder.path().join("lib");
    let expanded = fs::read_to_string(out.join("less_cpu_f32_i1.mlir")).unwrap();
    assert!(
        expanded.starts_with("func.func @Less_CPU_f32_i1(")
            && out.join("twice_cpu_i32_i32.o").exists()
    );
    // LLVM's own tool finds the same symbols in the same members.
    let index = |library: &str| {
        let listed = run(llvm_tool("llvm-nm").current_dir(&out).args(["--print-armap", library]));
        listed.stdout.split("\n\n").next().unwrap().to_owned()
    };
    fs::copy(out.join("liblowerdeck_kernels.a"), out.join("again.a")).unwrap();
    assert_eq!(run(llvm_tool("llvm-ar").current_dir(&out).args(["s", "again.a"])).stderr, "");
    assert!(index("again.a").contains("_mlir_ciface_Less_CPU_f32_i1 in less_cpu_f32_i1.o"));
    assert_eq!(index("liblowerdeck_kernels.a"), index("again.a"));

    let wanted = "2x3: 6 3 2 12 6 4\ninteger division by zero\nincompatible shapes\n\
                  sum: 99999\ntwice: 2 4 6\n";
    let ran = run(&mut build_c(&out, "calls.c"));
    assert_eq!((ran.status, &*ran.stdout), (0, wanted));
}

#[test]
fn types_pair_up_and_mistakes_write_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let boxing = r#"func.func @Box_elem_type(%x: tensor<*xelem_type>) -> tensor<*xelem_type> {
      %box = "tf.OptionalFromValue"(%x) : (tensor<*xelem_type>) -> tensor<!tf_type.variant>
      %y = "tf.OptionalGetValue"(%box) : (tensor<!tf_type.variant>) -> tensor<*xelem_type>
      return %y : tensor<*xelem_type>
    }"#;
    fs::write(folder.path().join("box.mlir.tmpl"), boxing).unwrap();
    let generate =
        |flags: &[&str]| lowerdeck(folder.path(), &[&["gen", "--out", "lib"], flags].concat());
    for (flags, reason) in [
        (&["sqrt", "--types", "f32,i32"][..], "has no kernel for `i32`"),
        (&["sqr"], "Did you mean"),
        (&["box.mlir.tmpl", "--types", "f32"], "strings or variants"),
        (&["cast", "--types", "f32,i8", "--output-types", "i8"], "pair up"),
    ] {
        let ran = generate(flags);
        assert!(ran.status == 1 && ran.stderr.contains(reason), "{}", ran.stderr);
        assert!(!folder.path().join("lib").exists());
    }
    assert_eq!(generate(&["cast", "--types", "f32,i8", "--output-types", "i8,c64"]).status, 0);
    let objects = crate::server::files(&folder.path().join("lib"), "o");
    assert!(
        objects
            .iter()
            .map(|path| path.file_name().unwrap())
            .eq(["cast_cpu_f32_i8.o", "cast_cpu_i8_c64.o"])
    );
}
