//! Values: what makes them, and what uses them.

use crate::{
    AttributeExt, Op, Type, Value,
    interfaces::{self, Trait},
};
use melior::ir::TypeLike;
use mlir_sys as sys;

impl Value {
    pub fn r#type(self) -> Type {
        // SAFETY: the value is live, and the context owns its type.
        unsafe { Type::from_raw(sys::mlirValueGetType(self.raw())) }
    }

    pub fn set_type(self, of: Type) {
        // SAFETY: the value is live.
        unsafe { sys::mlirValueSetType(self.raw(), of.to_raw()) }
    }

    /// The op whose result this is.
    pub fn producer(self) -> Option<Op> {
        let raw = self.raw();
        // SAFETY: only a result is asked for its op.
        unsafe {
            sys::mlirValueIsAOpResult(raw).then(|| self.stamp().op(sys::mlirOpResultGetOwner(raw)))
        }
    }

    /// The op that holds the block whose argument this is.
    pub fn argument_of(self) -> Option<Op> {
        let raw = self.raw();
        // SAFETY: only an argument is asked for its block.
        let holder = unsafe {
            sys::mlirValueIsABlockArgument(raw)
                .then(|| sys::mlirBlockGetParentOperation(sys::mlirBlockArgumentGetOwner(raw)))
        };
        holder.filter(|op| !op.ptr.is_null()).map(|op| self.stamp().op(op))
    }

    /// The number, if this is a constant integer or a splat of one.
    pub fn constant_integer(self) -> Option<i128> {
        let is_constant = |op: &Op| interfaces::has_trait(*op, Trait::Constant);
        let value = self.producer().filter(is_constant)?.attribute("value")?;
        value.as_splat().unwrap_or(value).as_integer()
    }

    pub fn users(self) -> Vec<Op> {
        let (mut users, stamp) = (Vec::new(), self.stamp());
        // SAFETY: the use list of a live value is read, and not changed meanwhile.
        unsafe {
            let mut operand = sys::mlirValueGetFirstUse(self.raw());
            while !sys::mlirOpOperandIsNull(operand) {
                users.push(stamp.op(sys::mlirOpOperandGetOwner(operand)));
                operand = sys::mlirOpOperandGetNextUse(operand);
            }
        }
        users
    }

    pub fn replace_uses(self, with: Value) {
        // SAFETY: both values are live.
        unsafe { sys::mlirValueReplaceAllUsesOfWith(self.raw(), with.raw()) }
    }

    pub(crate) fn view(self) -> melior::ir::Value<'static, 'static> {
        // SAFETY: the value is live, and no caller keeps the view.
        unsafe { melior::ir::Value::from_raw(self.raw()) }
    }
}
