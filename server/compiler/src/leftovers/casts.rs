//! Follows a leftover `unrealized_conversion_cast` to the two ops that disagree about a type.

use crate::report::Reporter;
use itertools::Itertools;
use lowerdeck_mlir::{Op, Value};
use std::iter::successors;

pub const CAST: &str = "builtin.unrealized_conversion_cast";

/// A value that reaches an op as another type than it was made with.
pub struct Mismatch {
    pub cast: Op,
    made: Value,
    taken: Value,
    user: Op,
}

/// One for each pair of op names, first those that `reconcile-unrealized-casts` could not remove.
pub fn mismatches(root: Op) -> Vec<Mismatch> {
    let ends = root.find_all(CAST).into_iter().filter_map(|cast| {
        let taken = *cast.results().first()?;
        let user = taken.users().into_iter().find(|user| user.name() != CAST)?;
        let before =
            |value: &Value| value.producer().filter(|op| op.name() == CAST)?.operands().pop();
        // In a graph region, casts may form a cycle.
        let made = successors(Some(taken), before).take(64).last()?;
        Some(Mismatch { cast, made, taken, user })
    });
    let all = ends.sorted_by_key(Mismatch::cancels);
    all.unique_by(|it| (it.maker().map(Op::name), it.user.name())).collect()
}

impl Mismatch {
    /// The casts lead back to the type that they began with.
    pub fn cancels(&self) -> bool {
        self.made.r#type() == self.taken.r#type()
    }

    fn maker(&self) -> Option<Op> {
        self.made.producer().or_else(|| self.made.argument_of())
    }

    pub fn describe(&self, reporter: &Reporter<'_>) -> String {
        let named = |op: Op| match reporter.position_of(op.location()) {
            Some(at) => format!("`{}` (line {})", op.name(), at.line),
            None => format!("`{}`", op.name()),
        };
        let maker = self.maker().map_or("a value".into(), named);
        let maker =
            if self.made.producer().is_some() { maker } else { format!("an argument of {maker}") };
        let (user, made, taken) = (named(self.user), self.made.r#type(), self.taken.r#type());
        if self.cancels() {
            return format!("The casts between {maker} and {user} cancel out.");
        }
        let behind = [self.maker(), Some(self.user)].into_iter().flatten();
        let behind = behind.filter(|op| op.dialect() != "llvm").exactly_one().ok();
        let verdict = behind
            .map_or(String::new(), |op| format!(" It goes once `{}` is converted too.", op.name()));
        format!(
            "A cast stands between {maker}, which gives `{made}`, and {user}, which takes \
             `{taken}`.{verdict}"
        )
    }
}
