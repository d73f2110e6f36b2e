//! Joins a record to the C++ that `mlir-tblgen` made of it, member by member.
//!
//! Generated files do not say where a line came from, so this follows the generator's rules for
//! names and for order.

use crate::{
    cpp::{Declared, Symbols, arguments, group, opaque},
    tablegen::{Cause, Detail, Head, Made},
    text::{Text, closeness, one_line},
};
use itertools::Itertools;
use lowerdeck_api::browser::{Kind, Mark, Pair};
use std::{collections::HashMap, sync::Arc};

/// The classes of a record: what follows its own class's name in theirs, and what they are.
fn suffixes(kind: Kind) -> &'static [(&'static str, &'static str)] {
    match kind {
        Kind::Op => &[
            ("", "class"),
            ("Adaptor", "adaptor"),
            ("GenericAdaptor", "generic adaptor"),
            ("GenericAdaptorBase", "adaptor base"),
        ],
        Kind::Type | Kind::Attribute => &[("", "class"), ("Storage", "storage")],
        Kind::Interface => &[("", "class"), ("Trait", "trait"), ("InterfaceTraits", "concept")],
        Kind::Pass => &[("Base", "class"), ("Options", "options")],
        _ => &[("", "class")],
    }
}

/// A class may be generated into several headers; the one nearest to `near` is taken.
pub fn classes<'a>(
    symbols: &'a Symbols,
    head: &Head,
    near: &str,
) -> Vec<(&'a Declared, &'static str)> {
    let stem = if head.kind == Kind::Pass { &head.record } else { &head.cpp_class };
    let class = |(suffix, what): &(&str, &'static str)| {
        let wanted = format!("::{stem}{suffix}");
        let named = symbols.named(wanted.rsplit("::").next()?);
        let ranked =
            named.filter(|it| matches!(it.kind, Kind::Class | Kind::Enum)).filter_map(|it| {
                let (full, path) =
                    (format!("::{}", symbols.full_name(it.symbol)), symbols.path(it));
                // The header that includes a file may put it in further namespaces.
                let fits = full.replace("::detail::", "::").ends_with(&wanted) || full == wanted;
                let is_generated = path.ends_with(".inc") || head.kind == Kind::Trait;
                (fits && is_generated).then(|| (it, (closeness(path, near), full == wanted)))
            });
        Some((ranked.max_set_by_key(|(_, rank)| *rank).first()?.0, *what))
    };
    suffixes(head.kind).iter().filter(|_| !stem.is_empty()).filter_map(class).collect()
}

pub struct Member<'a> {
    pub declared: &'a Declared,
    pub class: &'a Declared,
    pub signature: String,
    /// Of its name, then of the name at its body, if that is elsewhere.
    pub mark: Mark,
    pub body: Option<Mark>,
    pub cause: Option<&'a Cause>,
}

/// All that was generated for one record.
pub struct Generation<'a> {
    pub classes: Vec<(&'a Declared, &'static str, Mark)>,
    pub members: Vec<Member<'a>>,
    detail: &'a Detail,
    record: &'a str,
}

impl<'a> Generation<'a> {
    /// `read` gives a text that has at least these lines of a file.
    pub fn of(
        (head, detail): (&'a Head, &'a Detail),
        symbols: &'a Symbols,
        near: &str,
        read: impl Fn(&str, u32, u32) -> Option<Arc<Text>>,
    ) -> Self {
        let record = &head.record;
        let mut all = Self { classes: Vec::new(), members: Vec::new(), detail, record };
        for (class, what) in classes(symbols, head, near) {
            let Some(text) = read(symbols.path(class), class.line, class.end) else { continue };
            let mark = text.mark(text.find_declared(class.line, symbols.name(class.symbol)));
            all.classes.push((class, what, mark));
            // A trait's class is written by hand.
            if head.kind != Kind::Trait {
                let path = text.path.replace(".h.inc", ".cpp.inc");
                let members = symbols.on_lines(&text.path, class.line, class.end).iter();
                let all_bodies = members.flat_map(|member| symbols.declarations(member.symbol));
                let lines = all_bodies.filter(|it| it.qualified && symbols.path(it) == path);
                let lines = lines.map(|body| body.line).minmax().into_option();
                let bodies = lines.and_then(|(first, last)| read(&path, first, last));
                all.add_members(head.kind, class, symbols, &text, bodies.as_deref());
            }
        }
        all
    }

    fn add_members(
        &mut self,
        kind: Kind,
        class: &'a Declared,
        symbols: &'a Symbols,
        text: &Text,
        bodies: Option<&Text>,
    ) {
        let (causes, is_main) = (&self.detail.causes, self.classes.len() == 1);
        let accessors = accessors(causes);
        let builder = if kind == Kind::Op { ["build", "create"] } else { ["get", "getChecked"] };
        let mut builders = 0;
        for declared in symbols.on_lines(&text.path, class.line + 1, class.end) {
            let (name, line) = (symbols.name(declared.symbol), text.line(declared.line).trim());
            let find = |test: &dyn Fn(&Made) -> bool| causes.iter().find(|it| test(&it.made));
            builders += usize::from(name == builder[0]);
            let cause = find(&|made| matches!(made, Made::Verbatim(code) if code == line));
            let cause = cause.or_else(|| accessors.get(name).copied()).or_else(|| {
                find(&|made| match made {
                    // Each `create` follows the `build` that it calls.
                    Made::Builder(nth) => is_main && builder.contains(&name) && nth + 1 == builders,
                    Made::DefaultBuilders => is_main && builder.contains(&name),
                    Made::Hooks(names) => is_main && names.iter().any(|it| it == name),
                    Made::Methods(names) => names.iter().any(|it| it == name),
                    Made::Named(it) => it == name,
                    Made::Verbatim(_) | Made::Accessors(_) => false,
                })
            });
            if declared.kind != Kind::Function && cause.is_none() {
                continue;
            }
            let signature = signature(text, declared.line);
            let mark = |text: &Text, line| text.mark(text.find_declared(line, name));
            let body = bodies.and_then(|bodies| {
                let wanted = parameters(&signature, name)?;
                let same = |it: &&Declared| {
                    it.qualified
                        && symbols.path(it) == bodies.path
                        && parameters(bodies.line(it.line), name).is_some_and(|it| it == wanted)
                };
                Some(mark(bodies, symbols.declarations(declared.symbol).find(same)?.line))
            });
            let mark = mark(text, declared.line);
            self.members.push(Member { declared, class, signature, mark, body, cause });
        }
    }

    pub fn pairs(&self) -> Vec<Pair> {
        let whole = Pair {
            label: self.record.to_owned(),
            sources: vec![self.detail.mark.clone()],
            generated: self.classes.iter().map(|(_, _, mark)| mark.clone()).collect(),
        };
        let pair = |cause: &Cause| {
            let made = self.members.iter().filter(|it| it.cause.is_some_and(|it| it.is(cause)));
            // The plain getter is what people mean by the accessor.
            let getter = format!("get{}", camel(cause.label.trim_start_matches('$')));
            let made = made.sorted_by_key(|it| !it.signature.contains(&format!("{getter}()")));
            let (marks, bodies): (Vec<_>, Vec<_>) =
                made.map(|it| (it.mark.clone(), it.body.clone())).unzip();
            let generated = marks.into_iter().chain(bodies.into_iter().flatten()).collect_vec();
            let (label, sources) = (cause.label.clone(), cause.marks.clone());
            (!generated.is_empty()).then_some(Pair { label, sources, generated })
        };
        std::iter::once(whole).chain(self.detail.causes.iter().filter_map(pair)).collect()
    }
}

impl Cause {
    fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// Each name that a `$name` may give to a member.
fn accessors(causes: &[Cause]) -> HashMap<String, &Cause> {
    // Later ones win: `getXAttr` is the getter of `$x_attr` rather than an accessor of `$x`.
    const AROUND: [(&str, &str); 7] = [
        ("get", "AttrName"),
        ("get", "Attr"),
        ("set", "Attr"),
        ("remove", "Attr"),
        ("get", "Mutable"),
        ("set", ""),
        ("get", ""),
    ];
    let named = causes.iter().filter_map(|cause| match &cause.made {
        Made::Accessors(name) => Some((name, cause)),
        _ => None,
    });
    let fields = named.clone().flat_map(|(name, cause)| {
        [name.clone(), format!("{name}Ty"), format!("odsIndex_{name}")].map(|it| (it, cause))
    });
    let methods = AROUND.iter().cartesian_product(named);
    let methods = methods.map(|((a, z), (name, cause))| (format!("{a}{}{z}", camel(name)), cause));
    fields.chain(methods).collect()
}

/// As LLVM does it: an underscore goes only before a lower-case letter.
fn camel(name: &str) -> String {
    let (mut camel, mut letters) = (String::new(), name.chars().peekable());
    camel.extend(letters.next().map(|first| first.to_ascii_uppercase()));
    while let Some(letter) = letters.next() {
        let raised = letters.next_if(|next| letter == '_' && next.is_ascii_lowercase());
        camel.push(raised.map_or(letter, |next| next.to_ascii_uppercase()));
    }
    camel
}

/// A declaration that starts on this line, up to its body.
pub fn signature(text: &Text, line: u32) -> String {
    let (code, mut at) = (text.lines(line, line + 12), 0);
    let mut kept = String::new();
    while let Some(&byte) = code.as_bytes().get(at).filter(|byte| !b"{;".contains(byte)) {
        let length = match byte {
            b'(' => group(code, at),
            // A constructor's initializers, or the next enumerator.
            b':' if kept.ends_with(") ") && !code[at..].starts_with("::") => break,
            b',' if !kept.contains(['<', ':']) => break,
            _ => opaque(code, at).unwrap_or_else(|| code[at..].ceil_char_boundary(1)),
        };
        if !code[at..].starts_with("//") {
            kept.push_str(&code[at..at + length]);
        }
        at += length;
    }
    one_line(&kept)
}

/// What tells overloads apart, in a form that a declaration and its body share.
fn parameters(signature: &str, name: &str) -> Option<Vec<String>> {
    let open = signature.find(&format!("{name}("))? + name.len();
    let list = signature.get(open + 1..open + group(signature, open) - 1)?;
    let bare = |parameter: &str| {
        let parameter = parameter.replace("/*optional*/", "");
        parameter.split('=').next().unwrap_or_default().split_whitespace().collect()
    };
    Some(arguments(list).into_iter().map(bare).collect())
}
