//! What the work on a question tells as it goes, and what it ends in.

use lowerdeck_api::{Request, Trace, question::Headway};

pub type OnHeadway<'a> = &'a (dyn Fn(Headway) + Sync);

pub struct Conclusion<T> {
    pub answer: T,
    /// What a link to the answer shows beside it. A comparison has B and then A.
    pub shown: Vec<(Request, Trace)>,
}
