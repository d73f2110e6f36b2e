//! tree-sitter's parser of C++, one for each thread.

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
