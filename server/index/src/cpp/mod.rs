//! C++: what each file declares, and what a name in it stands for.

mod declarations;
mod resolver;
mod skeleton;
mod symbols;

pub use declarations::Declarations;
pub use resolver::{Resolver, arguments};
pub use skeleton::{group, opaque};
pub use symbols::{Declared, Scope, Symbol, Symbols};

use std::cell::RefCell;
use tree_sitter::{Parser, Tree};

pub fn parse(text: &str) -> Option<Tree> {
    thread_local! {
        static PARSER: RefCell<Parser> = {
            let mut parser = Parser::new();
            parser.set_language(&tree_sitter_cpp::LANGUAGE.into()).expect("a compatible grammar");
            RefCell::new(parser)
        };
    }
    PARSER.with_borrow_mut(|parser| parser.parse(text, None))
}
