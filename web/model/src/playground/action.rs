//! All that a person can do to the playground's state.

use super::{Log, State, Study, fields::Field};
use crate::trace::Look;
use lowerdeck_api::{
    ElemType, Fix, Kernel, Language, OptFlags, Rewrites, Target, script::Schedule, study::Tuning,
};
use lowerdeck_listing::pipeline::Pass;
use std::sync::Arc;

#[derive(Clone)]
pub enum Action {
    Look(Look),
    /// What the step of this key has changed.
    ShowChange(String),

    /// An example, a draft, or a copy of a link.
    Open(Box<State>),
    OpenKernel(&'static Kernel),
    /// A file or a paste. Options stay, unless an example set them.
    OpenText(Language, Arc<str>),
    /// At the step of this key.
    OpenLog(Log, String),
    /// A step's text becomes the source, and the passes after it the pipeline.
    Continue(Arc<str>, Option<String>),
    Mend(Box<Fix>),

    TypeSource(Arc<str>),
    TypeRewrites(String),
    TypePipeline(Option<String>),
    TypeBaselinePipeline(Option<String>),
    TypeInput(usize, String),

    /// None for `auto`.
    PickPipeline(Option<String>),
    /// The flags of a pasted command have no place among passes, and move to the options.
    EditPasses(Vec<Pass>, Option<OptFlags>, Then),
    /// Also turns to their step, to show what they change.
    UseRewrites(Rewrites),
    /// The script that `auto` wrote becomes the rewrites.
    OwnSchedule(Schedule),
    DropRewrites,

    /// A text that is no value of the field changes nothing.
    Set(&'static Field, String),
    PickTarget(Target),
    PickElemType(Option<ElemType>),
    Tune(Tuning),
    FlipGeneric,

    PickEntry(String),
    FillInput(usize, String),
    /// By each parameter's index.
    SetInputs(Vec<(usize, String)>),
    FlipSimulate,

    /// A comparison with no A takes B for it, which is nothing for Back to undo.
    StartComparing,
    /// Sets the program under another toolchain beside it, as A.
    CompareWithToolchain(String),
    KeepAsBaseline,
    Swap,

    PickStudy(Study),
    FlipWide,
    FlipPassEditor,
    /// On the way to a place in the source, which the list of passes would hide.
    ClosePassEditor,
    /// Takes away whatever hides the results.
    ShowRun,
}

/// What the viewer turns to after an edit of the passes.
#[derive(Clone, Copy)]
pub enum Then {
    Stay,
    /// The step of the pass at this index.
    Select(usize),
    /// What that pass changes.
    ShowChange(usize),
    SelectLast,
}

impl Action {
    /// Whether another program takes the place of this one.
    pub fn opens(&self) -> bool {
        use Action::*;
        matches!(self, Open(_) | OpenKernel(_) | OpenText(..) | OpenLog(..) | Continue(..))
    }
}
