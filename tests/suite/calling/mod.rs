//! A function gets what its type says, and a module's names are its own.

mod layouts;
mod linking;
mod scalars;
