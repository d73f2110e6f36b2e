//! A value's definition and its uses.

use crate::{Outline, Place, outline::Role, words::words};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    pub definition: Place,
    pub uses: Vec<Place>,
}

/// The `%value` or the `^block` at a byte of a line or just before it, with its `#1` if it has one.
pub fn value_at(line: &str, byte: usize) -> Option<&str> {
    let names = words(line).filter(|(_, word)| word.len() > 1 && word.starts_with(['%', '^']));
    names.take_while(|(at, _)| at.start <= byte).find_map(|(at, _)| {
        let index = line[at.end..].strip_prefix('#');
        let digits =
            index.map_or(0, |rest| 1 + rest.bytes().take_while(u8::is_ascii_digit).count());
        (byte <= at.end + digits).then(|| &line[at.start..at.end + digits])
    })
}

impl Outline {
    /// The value of that name on a line. The definition `%0:2` stands for both of its results.
    pub fn value(&self, line: usize, name: &str) -> Option<Value> {
        let (name, index) = name.split_once('#').unwrap_or((name, "0"));
        let index: usize = index.parse().ok()?;
        let chosen = (self.mentions.iter())
            .find(|it| it.place.line == line && it.name == name && it.index == index)?;
        let uses = self.mentions.iter().filter(|it| {
            let is_same_result = chosen.role != Role::Use || it.index == index;
            it.role == Role::Use && it.definition == chosen.definition && is_same_result
        });
        let definition = self.mentions[chosen.definition?].place.clone();
        Some(Value { definition, uses: uses.map(|it| it.place.clone()).collect() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Syntax;

    /// `expected` is the line of the definition, and then that of each use.
    #[track_caller]
    fn check(text: &str, line: usize, name: &str, expected: &[usize]) {
        let syntax = if text.starts_with("define") { Syntax::LlvmIr } else { Syntax::Mlir };
        let Value { definition, uses } = Outline::of(text, syntax).value(line, name).unwrap();
        let lines: Vec<_> = [definition].iter().chain(&uses).map(|place| place.line).collect();
        assert_eq!(lines, expected);
    }

    #[test]
    fn names_repeat_across_functions_and_sibling_regions() {
        let text = "func.func @f(%arg0: i1) {
              %0 = scf.if %arg0 -> (i32) {
                %1 = a.b {k = \"%1 {\"} : i32 // %1
                scf.yield %1 : i32
              } else {
                %1 = a.c %arg0 : i32
                scf.yield %1 : i32
              }
              return %0
            }
            func.func @g(%arg0 : i1) {
              a.d %arg0
            }";
        check(text, 4, "%1", &[3, 4]);
        check(text, 6, "%1", &[6, 7]);
        check(text, 1, "%arg0", &[1, 2, 6]);
        check(text, 12, "%arg0", &[11, 12]);
        check(text, 9, "%0", &[2, 9]);
    }

    #[test]
    fn one_of_several_results() {
        let text = "%0:2, %c-1 = a.b\na.c %0#0\na.c %0#1, %c-1\na.c %0#1";
        check(text, 1, "%0", &[1, 2, 3, 4]);
        check(text, 3, "%0#1", &[1, 3, 4]);
        check(text, 3, "%c-1", &[1, 3]);
        assert_eq!(
            [3, 4, 8].map(|at| value_at("a.c %0#1, x", at)),
            [None, Some("%0#1"), Some("%0#1")]
        );
    }

    #[test]
    fn arguments_in_any_dialects_syntax() {
        let text = "%n = a.b
            %r = scf.for %i = %n to %n iter_args(%x = %n) -> (f32) {
              my.grid (%j, %k) in (%i, %x)
                  with(%n as %m) {
                a.c %j, %m
              }
            }
            scf.for %i = %r to %n {
              a.c %i
            }";
        check(text, 3, "%i", &[2, 3]);
        check(text, 9, "%i", &[8, 9]);
        check(text, 5, "%j", &[3, 5]);
        check(text, 5, "%m", &[4, 5]);
        check(text, 1, "%n", &[1, 2, 2, 2, 4, 8]);
    }

    #[test]
    fn generic_form_and_blocks_out_of_order() {
        let text = r#""func.func"() <{sym_name = "f"}> ({
            ^bb0(%arg0: i32):
              "cf.br"()[^bb2] : () -> ()
            ^bb1(%1: i32):  // pred: ^bb2
              "a.b"(%0, %1) ({
              ^bb0(%arg1: i32):
                "a.c"(%arg1) : (i32) -> ()
              }, {
              ^bb0(%arg1: i32):
                "a.c"(%arg1, %arg0) : (i32, i32) -> ()
              }) : (i32, i32) -> ()
            ^bb2:
              %0 = "a.d"() : () -> i32
            }) : () -> ()"#;
        check(text, 5, "%0", &[13, 5]);
        check(text, 10, "%arg1", &[9, 10]);
        check(text, 10, "%arg0", &[2, 10]);
        check(text, 3, "^bb2", &[12, 3]);
    }

    #[test]
    fn llvm_ir() {
        let text = "define i32 @f(i32 %0) #0 {
              br label %2
            2: ; preds = %2
              %3 = phi i32 [ %0, %1 ], [ %4, %2 ]
              %4 = tail call i32 @g({ i32 } %3)
            }
            define void @g(i32 %0) {
            }";
        check(text, 4, "%4", &[5, 4]);
        check(text, 4, "%0", &[1, 4]);
        check(text, 2, "%2", &[3, 2, 4]);
    }

    #[test]
    fn broken_text_gives_no_value() {
        assert_eq!(Outline::of("} ) %\n%a =\n{\na.b %é", Syntax::Mlir).value(4, "%é"), None);
    }
}
