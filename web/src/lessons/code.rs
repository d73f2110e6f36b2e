//! A lesson's pieces of code.

use crate::controls::excerpt;
use leptos::prelude::*;
use lowerdeck_api::lesson::{Code, Notation};
use lowerdeck_listing::{Change, Syntax};

pub fn listing(code: &Code) -> AnyView {
    excerpt(code.text.lines().map(|line| (Change::Same, line)), Some(syntax(code.notation)))
}

pub fn syntax(notation: Notation) -> Syntax {
    match notation {
        Notation::Mlir | Notation::Transform => Syntax::Mlir,
        Notation::Graphdef => Syntax::TextProto,
        Notation::Pdll => Syntax::Pdll,
        Notation::Pipeline | Notation::Tablegen | Notation::Cpp => Syntax::Cpp,
        Notation::LlvmIr => Syntax::LlvmIr,
        Notation::Asm => Syntax::Assembly,
        Notation::Ptx => Syntax::Ptx,
    }
}
