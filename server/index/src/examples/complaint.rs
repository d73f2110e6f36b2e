//! Reads what MLIR says of an example. It gives only prose, and nothing else here knows its
//! wordings.

use regex::Regex;
use std::sync::LazyLock;

#[derive(Debug, PartialEq)]
pub enum Complaint<'a> {
    /// An op takes the value as `wanted`, and it was given another type.
    WrongType {
        value: &'a str,
        wanted: &'a str,
    },
    /// The value is an op's own, such as a loop's counter.
    Bound {
        value: &'a str,
    },
    /// Something follows a terminator.
    AfterTerminator,
    Other,
}

static WORDINGS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [
        r"use of value '(%[^']+)' expects different type than prior uses: '(.*)' vs '.*'",
        r"^(?:region entry argument|redefinition of SSA value) '(%[^']+)'",
    ]
    .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
});

impl<'a> Complaint<'a> {
    pub fn read(message: &'a str) -> Self {
        let [wrong_type, bound] = &*WORDINGS;
        if let Some((_, [value, wanted])) = wrong_type.captures(message).map(|it| it.extract()) {
            Self::WrongType { value, wanted }
        } else if let Some((_, [value])) = bound.captures(message).map(|it| it.extract()) {
            Self::Bound { value }
        } else if message.contains("must be the last operation") {
            Self::AfterTerminator
        } else {
            Self::Other
        }
    }
}
