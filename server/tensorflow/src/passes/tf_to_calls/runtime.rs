//! Calls to the functions of `lowerdeck_runtime::packing`. Tensors pass through a list that the
//! runtime keeps, and a buffer is passed as its address, so that one function serves every type.

use crate::passes::flat::{Flat, shaped_result, size_list};
use lowerdeck_api::ElemType;
use lowerdeck_mlir::{Builder, Symbols, Type, TypeExt, Value, function_type, ty, types_of};
use lowerdeck_runtime::packing::{PREFIX, data_type};
use std::cell::RefCell;

#[derive(Clone, Copy)]
pub struct Runtime<'a>(pub &'a RefCell<Symbols>);

/// A list, and a place in it.
type Entry = [Value; 2];

fn code(b: Builder, dtype: ElemType) -> Value {
    b.number(data_type(dtype), ty("i32"))
}

impl Runtime<'_> {
    fn call(self, b: Builder, name: &str, operands: &[Value], results: &[Type]) -> Vec<Value> {
        let name = format!("{PREFIX}{name}");
        self.0.borrow_mut().declare(&name, function_type(&types_of(operands), results));
        b.call(&name, operands, results)
    }

    fn ask(self, b: Builder, name: &str, operands: &[Value], result: &str) -> Value {
        self.call(b, name, operands, &[ty(result)])[0]
    }

    /// Gives a handle.
    pub fn string(self, b: Builder, address: Value, length: Value) -> Value {
        self.ask(b, "string", &[address, length], "i64")
    }

    /// Gives the handle of what the function `how` makes of the tensors.
    pub fn pack(self, b: Builder, how: &str, tensors: &[(Flat, ElemType)]) -> Value {
        let list = self.ask(b, "new_list", &[], "index");
        for &(tensor, dtype) in tensors {
            let sizes = b.address(size_list(b, tensor.rank, |b, axis| tensor.size(b, axis)));
            let operands = [list, code(b, dtype), tensor.rank, sizes, tensor.address(b)];
            self.call(b, "append", &operands, &[]);
        }
        self.ask(b, how, &[list], "i64")
    }

    /// Gives a list, which is negative if the variant is not of the kind that `how` opens.
    pub fn open(self, b: Builder, how: &str, handle: Value) -> Value {
        self.ask(b, how, &[handle], "index")
    }

    pub fn length(self, b: Builder, list: Value) -> Value {
        self.ask(b, "length", &[list], "index")
    }

    pub fn has_dtype(self, b: Builder, entry: Entry, dtype: ElemType) -> Value {
        b.compare("eq", self.ask(b, "dtype", &entry, "i32"), code(b, dtype))
    }

    /// The entry must have the element type that is declared.
    pub fn read(self, b: Builder, entry @ [list, index]: Entry, declared: Type) -> Value {
        let rank = self.ask(b, "rank", &entry, "index");
        let size = |b: Builder, axis| self.ask(b, "size", &[list, index, axis], "index");
        let count = b.fold(b.index(0), rank, &[b.index(1)], |b, axis, product| {
            vec![b.muli(product[0], size(b, axis))]
        });
        let buffer = b.alloc(count[0], declared.element());
        self.call(b, "read", &[list, index, b.address(buffer)], &[]);
        shaped_result(b, buffer, declared, rank, size)
    }
}
