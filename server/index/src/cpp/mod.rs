//! C++: what each file declares, and what a name in it stands for.

mod declarations;
mod parser;
mod resolver;
mod skeleton;
mod symbols;

pub use declarations::Declarations;
pub use parser::parse;
pub use resolver::{Resolver, arguments};
pub use skeleton::{group, opaque};
pub use symbols::{Declared, Scope, Symbol, Symbols};
