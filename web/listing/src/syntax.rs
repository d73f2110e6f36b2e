//! The languages that a text may be in.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Syntax {
    #[default]
    Mlir,
    LlvmIr,
    Assembly,
    Ptx,
    Pdll,
    /// Also TableGen, which looks enough like it.
    Cpp,
    /// A protocol buffer as text, such as a GraphDef.
    TextProto,
}

impl Syntax {
    /// What starts a comment.
    pub fn comment(self) -> &'static str {
        match self {
            Self::Mlir | Self::Ptx | Self::Pdll | Self::Cpp => "//",
            Self::LlvmIr => ";",
            Self::Assembly | Self::TextProto => "#",
        }
    }

    /// Its name after a fence in Markdown.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mlir => "mlir",
            Self::LlvmIr => "llvm",
            Self::Assembly => "asm",
            Self::Ptx => "ptx",
            Self::Pdll => "pdll",
            Self::Cpp => "cpp",
            Self::TextProto => "textproto",
        }
    }
}
