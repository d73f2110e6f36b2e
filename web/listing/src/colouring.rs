//! Colours a line of any language.

use crate::{Span, Syntax, by_word, mlir};

/// Past this many bytes a line is a dense constant, and stays plain.
const MAX_COLOURED: usize = 4000;

/// The colours of one line, in order and without overlaps.
pub fn colour(syntax: Syntax, line: &str) -> Vec<Span> {
    let line = &line[..line.floor_char_boundary(MAX_COLOURED)];
    match syntax {
        Syntax::Mlir => mlir::colour(line),
        Syntax::LlvmIr => by_word::colour_llvm_ir(line),
        Syntax::Assembly => by_word::colour_assembly(line),
        Syntax::Ptx => by_word::colour_ptx(line),
        Syntax::Pdll => by_word::colour_pdll(line),
        Syntax::Cpp => by_word::colour_cpp(line),
        Syntax::TextProto => by_word::colour_text_proto(line),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Colour::{self, *};

    #[track_caller]
    fn check(syntax: Syntax, line: &str, expected: &[(&str, Colour)]) {
        let spans = colour(syntax, line);
        let found: Vec<_> =
            spans.iter().map(|s| (line[s.range.clone()].trim(), s.colour)).collect();
        for word in expected {
            assert!(found.contains(word), "{word:?} is not in {found:?}");
        }
        assert!(spans.is_sorted_by(|a, b| a.range.end <= b.range.start), "{found:?}");
    }

    #[test]
    fn an_op() {
        check(
            Syntax::Mlir,
            "  %0 = arith.constant 1.5 : f32 // é",
            &[("%0", Value), ("arith.constant", Op), ("1.5", Number), ("// é", Comment)],
        );
    }

    #[test]
    fn lines_that_open_or_close_a_region() {
        for (line, word) in [
            ("func.func @f(%x: tensor<4xf32>) {", ("func.func", Op)),
            ("func.func @f(%x: tensor<4xf32>) {", ("@f", Symbol)),
            ("scf.for %i = %a to %b step %c {", ("step", Keyword)),
            ("} else {", ("else", Keyword)),
            ("} -> tensor<?xf32>", ("tensor<?xf32>", Type)),
            ("^bb0(%in: f32):", ("^bb0", Symbol)),
            (r#""builtin.module"() ({"#, (r#""builtin.module""#, Op)),
            ("}) {note = \"(\"} : () -> i32", ("i32", Type)),
            ("    ins(%a : memref<2xf32>)", ("ins", Keyword)),
            ("    : (tensor<*xf32>) -> f16", ("f16", Type)),
            (r#"%c = "tf.Const"() {value = 1}"#, (r#""tf.Const""#, Op)),
            ("  return %0 : f32", ("return", Op)),
            ("#map = affine_map<(d0) -> (d0)>", ("#map", Attribute)),
        ] {
            check(Syntax::Mlir, line, &[word]);
        }
    }

    #[test]
    fn placeholders() {
        let line = r#"%0 = "tf.Abs"(%x) : (tensor<*xelem_type>) -> tensor<*xoutput_type>"#;
        let expected = [("elem_type", Placeholder), ("output_type", Placeholder), ("%x", Value)];
        check(Syntax::Mlir, line, &expected);
    }

    #[test]
    fn llvm_ir_and_assembly() {
        check(
            Syntax::LlvmIr,
            "  %5 = fadd fast <8 x float> %3, @g ; why",
            &[("%5", Value), ("fadd", Op), ("float", Type), ("@g", Symbol), ("; why", Comment)],
        );
        check(
            Syntax::Assembly,
            "\tvaddps\t32(%rax), %ymm0 # why",
            &[("vaddps", Op), ("32", Number), ("%ymm0", Value), ("# why", Comment)],
        );
        check(Syntax::Assembly, ".LBB0_2:", &[(".LBB0_2", Symbol)]);
    }

    #[test]
    fn ptx_pdll_and_text_protos() {
        check(
            Syntax::Ptx,
            "\t@%p1 ld.global.v4.b32 {%r1}, [%rd2+16]; // why",
            &[("%p1", Value), ("ld.global.v4.b32", Op), ("16", Number), ("// why", Comment)],
        );
        check(Syntax::Ptx, "\t.reg .b32 %r<5>;", &[(".reg", Keyword), (".b32", Type)]);
        check(
            Syntax::Pdll,
            "  replace op<arith.addi>(x: Value, x) with x; // why",
            &[("replace", Keyword), ("arith.addi", Op), ("Value", Type), ("x", Value)],
        );
        check(
            Syntax::TextProto,
            r##"attr { key: "#" value { type: DT_FLOAT } } # why"##,
            &[("key", Attribute), (r##""#""##, String), ("DT_FLOAT", Type), ("# why", Comment)],
        );
    }

    #[test]
    fn a_huge_line_is_cut_between_characters() {
        let line = format!("// {}", "é".repeat(MAX_COLOURED));
        assert_eq!(colour(Syntax::Mlir, &line)[0].range, 0..MAX_COLOURED - 1);
    }
}
