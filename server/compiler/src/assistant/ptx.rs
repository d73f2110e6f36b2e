//! Upstream's GPU passes make machine code by default, with a tool that no job can run.

use super::edit::Edit;
use itertools::Itertools;
use lowerdeck_text::pipeline::Entry;

/// Each such pass, and its option for the form of the code.
const FORMATS: [(&str, &str); 2] =
    [("gpu-module-to-binary", "format"), ("gpu-lower-to-nvvm-pipeline", "cubin-format")];

pub const CAUSE: &str = "A pass cannot start `ptxas` here, so it has to stop at PTX (`isa`). ";

/// The entry set to stop at PTX, if it is such a pass and would go further.
pub fn stopping_there(entry: &Entry) -> Option<Entry> {
    let (_, format) = FORMATS.iter().find(|(pass, _)| *pass == entry.name)?;
    let (formats, others): (Vec<_>, Vec<_>) = (entry.options.split_whitespace())
        .partition(|option| option.split('=').next() == Some(format));
    let wanted = format!("{format}=isa");
    let options = others.into_iter().chain([&*wanted]).join(" ");
    (formats != [&*wanted]).then(|| Entry { options, ..entry.clone() })
}

pub fn is_the_fix(edit: &Edit) -> bool {
    let Edit::Replace { old, new } = edit else { return false };
    old.first().and_then(stopping_there).is_some_and(|entry| *new == [entry])
}
