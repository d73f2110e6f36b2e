//! The type of each value's shadow, and the code that works on shadows.

use lowerdeck_llvm::{
    LlvmModule,
    handles::{Build, Ty, Val},
};
use lowerdeck_runtime::checks::hooks::PREFIX;
use std::ops::Deref;

/// Before the name of a hook's stand-in from `quick.ll`.
pub const QUICK: &str = "lowerdeck.quick.";
/// The hooks that have one.
const HAVE_STAND_INS: [&str; 6] = ["guard", "poison", "use", "spoil", "find", "write"];

pub struct Emit<'a> {
    build: Build<'a>,
    /// The usual case of each hook is to be inlined.
    inlines: bool,
}

impl<'a> Deref for Emit<'a> {
    type Target = Build<'a>;

    fn deref(&self) -> &Build<'a> {
        &self.build
    }
}

impl<'a> Emit<'a> {
    pub fn new(module: &'a LlvmModule<'a>, inlines: bool) -> Self {
        Self { build: Build::new(module), inlines }
    }

    /// A number has an integer of as many bytes, and a pointer has a pointer to its block. The
    /// lanes of a vector of pointers share one block, which is null if it is not known.
    pub fn shadow_type(&self, of: Ty) -> Ty {
        of.map_parts(&|part| match part.scalar().is_pointer() {
            true => self.pointer_type(),
            false => self.integer_type(8 * self.bytes(part.scalar())).with_lanes(part.lanes()),
        })
    }

    /// The shadow of a good value, or of a pointer whose block is not known.
    pub fn good(&self, of: Ty) -> Val {
        self.zero(self.shadow_type(of))
    }

    pub fn null(&self) -> Val {
        self.zero(self.pointer_type())
    }

    pub fn hook(&self, name: &str, result: Option<Ty>, arguments: &[Val]) -> Val {
        let prefix = if self.inlines && HAVE_STAND_INS.contains(&name) { QUICK } else { PREFIX };
        self.call(&format!("{prefix}{name}"), result, arguments)
    }

    pub fn pointer_hook(&self, name: &str, arguments: &[Val]) -> Val {
        self.hook(name, Some(self.pointer_type()), arguments)
    }

    /// What stands for one of the source's guards.
    pub fn guard(&self, arguments: &[Val]) -> Val {
        let values = arguments[1..].iter().map(|&it| self.resize_signed(it, self.integer_type(64)));
        let fails = self.as_word(self.not(arguments[0]));
        self.hook("guard", None, &[fails].into_iter().chain(values).collect::<Vec<_>>())
    }

    /// Where the shadow of these bytes is to be read.
    pub fn read(&self, block: Val, at: Val, bytes: u64, site: Val) -> Val {
        let name =
            if self.inlines { format!("{QUICK}read.{bytes}") } else { format!("{PREFIX}read") };
        let arguments = [block, at, self.word(bytes), site];
        self.call(&name, Some(self.pointer_type()), &arguments)
    }

    /// An integer or an address, as hooks take it. Of a vector, the greatest lane.
    pub fn as_word(&self, value: Val) -> Val {
        let word = self.integer_type(64);
        match value.ty().lanes() {
            _ if value.ty().is_pointer() => self.address(value, word),
            _ if value.is_zero() => self.zero(word),
            None => self.resize(value, word),
            Some(_) => self.as_word(self.intrinsic("llvm.vector.reduce.umax", &[value])),
        }
    }

    /// A number's shadow as that of a number of another type: lane by lane, if their lanes agree.
    pub fn conform(&self, shadow: Val, to: Ty) -> Val {
        match shadow.ty().lanes() == to.lanes() {
            true => self.resize(shadow, to),
            false => self.splat(self.resize(self.as_word(shadow), to.scalar()), to.lanes()),
        }
    }

    /// The first, where it is bad, and elsewhere the second.
    pub fn either(&self, first: Val, second: Val) -> Val {
        match (first.is_zero(), second.is_zero()) {
            (true, _) => second,
            (_, true) => first,
            _ if first == second => first,
            _ => self.select(self.is_nonzero(first), first, second),
        }
    }

    /// The shadow of a value of any type that also depends on a number with the shadow `cause`.
    pub fn spoiled(&self, shadow: Val, cause: Val) -> Val {
        if cause.is_zero() {
            return shadow;
        }
        self.parts(shadow.ty()).iter().fold(shadow, |whole, part| {
            let own = self.part(shadow, &part.path);
            let own = match part.ty.is_pointer() {
                true => self.pointer_hook("spoil", &[self.as_word(cause), own]),
                false => self.either(self.conform(cause, part.ty), own),
            };
            self.with_part(whole, &part.path, own)
        })
    }

    /// A pointer's block, which is sought by its address if `known` is null.
    pub fn find(&self, known: Val, pointer: Val) -> Val {
        self.pointer_hook("find", &[known, self.as_word(pointer)])
    }

    /// The shadow of a value that code with no checks has made.
    pub fn trusted(&self, value: Val) -> Val {
        let pointers = self.parts(value.ty()).into_iter().filter(|part| part.ty.is_pointer());
        pointers.fold(self.good(value.ty()), |whole, part| {
            let block = self.find(self.null(), self.part(value, &part.path));
            self.with_part(whole, &part.path, block)
        })
    }
}
