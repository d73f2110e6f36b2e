//! The list of the types that cross. No other can be sent.

use crate::{
    ChartSpec, Deed, DerivedRow, FoldedRows, GraphSpec, Heat, LinePaint, Lit, Move, NoteRow,
    Structure, Underline,
};
use lowerdeck_api::{
    GpuRun,
    browser::{Lines, Mark, Names},
};
use serde::Serialize;

/// A type that the TypeScript has too.
pub trait Crossing {}

impl<T: Crossing> Crossing for [T] {}

pub fn json(value: &(impl Crossing + Serialize + ?Sized)) -> String {
    serde_json::to_string(value).expect("plain data")
}

macro_rules! crossing {
    ($($name:ty),+) => {
        $(impl Crossing for $name {})+

        #[cfg(test)]
        pub fn define_all(generator: &mut schemars::SchemaGenerator) {
            $(generator.subschema_for::<$name>();)+
        }
    };
}

crossing! {
    ChartSpec, Deed, DerivedRow, FoldedRows, GpuRun, GraphSpec, Heat, LinePaint, Lines, Lit, Mark, Move,
    Names, NoteRow, Structure, Underline
}
