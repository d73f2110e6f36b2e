//! What a name in a text stands for, by C++'s rules of scopes, bases and aliases.
//!
//! It reads backwards from the name, so it needs no parse of the file. It knows no overloads and
//! instantiates no templates; where that leaves a doubt, the name stands for nothing.

use super::{Declared, Scope, Symbol, Symbols, symbols::segments};
use crate::text::{Text, is_word, occurrences, word_around};
use itertools::Itertools;
use lowerdeck_api::browser::Kind;
use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    ops::Range,
    rc::Rc,
};

pub struct Resolver<'a, 't> {
    symbols: &'a Symbols,
    text: &'t Text,
    usings: Vec<Scope>,
    bases: RefCell<HashMap<Scope, Rc<[Scope]>>>,
    /// Aliases and bases may lead in circles.
    depth: Cell<u8>,
}

impl<'a, 't> Resolver<'a, 't> {
    pub fn new(symbols: &'a Symbols, text: &'t Text) -> Self {
        let own = symbols.file(&text.path).into_iter().flat_map(|file| &file.usings);
        // A generated file counts on its includer for this one.
        let usings = own.map(String::as_str).chain(["mlir"]);
        let usings = usings.filter_map(|name| symbols.descend(Scope::GLOBAL, &segments(name)));
        let usings = usings.collect();
        Self { symbols, text, usings, bases: RefCell::default(), depth: Cell::new(0) }
    }

    fn deeper<T>(&self, work: impl FnOnce() -> Option<T>) -> Option<T> {
        let depth = self.depth.get();
        self.depth.set(depth + 1);
        let found = if depth < 32 { work() } else { None };
        self.depth.set(depth);
        found
    }

    pub fn resolve(&self, word: Range<usize>) -> Option<&'a Declared> {
        let (all, line) = (&self.text.all, self.text.line_at(word.start));
        let name = &all[word.clone()];
        self.symbols.symbol(Scope::GLOBAL, name)?;
        let here = self.symbols.on_lines(&self.text.path, line, line).iter();
        let mut here = here.filter(|it| self.symbols.name(it.symbol) == name && !self.is_using(it));
        if let Some(declared) = here.next()
            && self.text.find_declared(line, name) == word
        {
            let is_body = declared.qualified || declared.kind == Kind::Namespace;
            return if is_body { self.main(declared.symbol) } else { Some(declared) };
        }

        let before = self.code_before(word.start);
        let before = before.strip_suffix("template").map_or(before, str::trim_end);
        let found = if let Some(qualifier) = before.strip_suffix("::") {
            let scope = match name_before(qualifier) {
                Some(outer) => self.deeper(|| self.inside(self.resolve(outer)?))?,
                None => Scope::GLOBAL,
            };
            self.member(scope, name)
        } else if let Some(object) = before.strip_suffix('.').or(before.strip_suffix("->")) {
            match self.deeper(|| self.type_of(object.trim_end(), line)) {
                Some(scope) => self.member(scope, name),
                None => self.only_method(name),
            }
        } else {
            let found = self.visible(self.scope_at(line), name)?;
            let is_called = all[word.end..].starts_with(['(', '<']) || before.ends_with('&');
            let fits = match found.kind {
                Kind::Function => is_called && self.local(&word).is_none(),
                Kind::Variable => self.local(&word).is_none(),
                Kind::Namespace => all[word.end..].starts_with("::") || before.ends_with("space"),
                _ => true,
            };
            fits.then_some(found)
        };
        found.map(|found| self.through_using(found))
    }

    /// Nothing, after a comment: the full stop of its last sentence is no member access.
    fn code_before(&self, offset: usize) -> &'t str {
        let before = self.text.all[..offset].trim_end();
        let is_comment = self.text.all[before.len()..offset].contains('\n')
            && self.text.line(self.text.line_at(before.len())).contains("//");
        if is_comment || before.ends_with("...") { "" } else { before }
    }

    fn scope_at(&self, line: u32) -> Scope {
        self.symbols.scope_at(&self.text.path, line).unwrap_or(Scope::GLOBAL)
    }

    fn main(&self, symbol: Symbol) -> Option<&'a Declared> {
        self.symbols.declarations(symbol).next()
    }

    /// `using Op::print` declares nothing of its own.
    fn is_using(&self, declared: &Declared) -> bool {
        let qualifier =
            self.symbols.typed(declared).strip_suffix(self.symbols.name(declared.symbol));
        declared.kind == Kind::Alias && qualifier.is_some_and(|it| it.ends_with("::"))
    }

    fn through_using(&self, found: &'a Declared) -> &'a Declared {
        let target = || self.path(found.symbol.scope, self.symbols.typed(found));
        self.is_using(found).then(target).flatten().unwrap_or(found)
    }

    fn visible(&self, from: Scope, name: &str) -> Option<&'a Declared> {
        let mut scopes = self.symbols.outwards(from).chain(self.usings.iter().copied());
        scopes.find_map(|scope| self.member(scope, name))
    }

    fn member(&self, scope: Scope, name: &str) -> Option<&'a Declared> {
        let inherited = || self.bases(scope).iter().find_map(|&base| self.own_member(base, name));
        self.own_member(scope, name).or_else(inherited)
    }

    fn own_member(&self, scope: Scope, name: &str) -> Option<&'a Declared> {
        // Inside a class, its name is the class and not its constructors.
        let owner = self.symbols.owner(scope);
        if self.symbols.name(owner) == name
            && let Some(class) = self.main(owner).filter(|it| it.kind == Kind::Class)
        {
            return Some(class);
        }
        self.main(self.symbols.symbol(scope, name)?)
    }

    /// Direct or not, nearest first.
    fn bases(&self, scope: Scope) -> Rc<[Scope]> {
        if let Some(known) = self.bases.borrow().get(&scope) {
            return known.clone();
        }
        self.bases.borrow_mut().insert(scope, Rc::new([]));
        let owner = self.symbols.owner(scope);
        let class = self.main(owner).filter(|it| it.kind == Kind::Class);
        let mut written = arguments(class.map_or("", |class| self.symbols.typed(class)));
        // An op derives from each of the traits in `Op<Concrete, Traits...>`.
        if let Some((_, traits)) = written.first().and_then(|base| base.split_once("::Op<")) {
            written.extend(arguments(traits).into_iter().skip(1));
        }
        let direct = written.iter().filter_map(|base| self.type_named(owner.scope, base));
        let direct = direct.collect_vec();
        let indirect = direct.iter().flat_map(|&base| self.bases(base).to_vec());
        let all: Rc<[Scope]> = direct.iter().copied().chain(indirect).unique().collect();
        self.bases.borrow_mut().insert(scope, all.clone());
        all
    }

    fn path(&self, from: Scope, written: &str) -> Option<&'a Declared> {
        self.deeper(|| {
            let names = segments(written);
            let (first, rest) = names.split_first()?;
            let first = self.visible(from, first)?;
            rest.iter().try_fold(first, |outer, name| self.member(self.inside(outer)?, name))
        })
    }

    fn type_named(&self, from: Scope, written: &str) -> Option<Scope> {
        self.deeper(|| self.inside(self.path(from, written)?))
    }

    /// Where the names after `declared::` are.
    fn inside(&self, declared: &Declared) -> Option<Scope> {
        match declared.kind {
            Kind::Alias => self.type_named(declared.symbol.scope, self.symbols.typed(declared)),
            _ => self.symbols.scope_of(declared.symbol),
        }
    }

    /// Of the expression that ends `text`: a variable, a call or a cast.
    fn type_of(&self, text: &str, line: u32) -> Option<Scope> {
        let callee = if text.ends_with(')') { &text[..opening(text, b'(', b')')?] } else { text };
        let word = name_before(callee)?;
        let name = &text[word.clone()];
        if name == "this" {
            return Some(self.scope_at(line));
        }
        if name.contains("cast") && callee.ends_with('>') {
            return self.type_named(self.scope_at(line), &callee[word.end + 1..callee.len() - 1]);
        }
        if let Some(typed) = self.local(&word).filter(|_| callee.len() == text.len()) {
            return self.inside(self.resolve(typed)?);
        }
        let declared = self.resolve(word)?;
        match declared.kind {
            Kind::Function | Kind::Variable => {
                self.type_named(declared.symbol.scope, self.symbols.typed(declared))
            }
            _ => self.inside(declared),
        }
    }

    /// If a word is a parameter or a local variable, the last name of its type.
    fn local(&self, word: &Range<usize>) -> Option<Range<usize>> {
        let (all, line) = (&self.text.all, self.text.line_at(word.start));
        let function = self.symbols.around(&self.text.path, line).next();
        let first = function.filter(|it| it.kind == Kind::Function).map_or(line, |it| it.line);
        let start = self.text.start_of(first.max(line.saturating_sub(200)));
        let earlier = occurrences(&all[start..word.end], &all[word.clone()]).collect_vec();
        earlier.into_iter().rev().find_map(|at| {
            let before = all[..start + at].trim_end_matches([' ', '&', '*']);
            let is_own_name = function.is_some_and(|it| {
                self.text.find_declared(it.line, self.symbols.name(it.symbol)).start == start + at
            });
            name_before(before).filter(|_| before.len() < start + at && !is_own_name)
        })
    }

    /// With the object's type unknown, a name that only one class has is still certain.
    fn only_method(&self, name: &str) -> Option<&'a Declared> {
        let mut named = self.symbols.named(name);
        let first = named.next().filter(|it| it.depth > 0 && it.kind == Kind::Function)?;
        // A short or a plain name may be of a class of LLVM or of the standard library.
        let is_ours = name.len() > 8 && name.contains(char::is_uppercase);
        (is_ours && named.all(|other| other.symbol == first.symbol)).then_some(first)
    }
}

/// The name that ends a text, before any template arguments.
fn name_before(text: &str) -> Option<Range<usize>> {
    const KEYWORDS: [&str; 6] = ["return", "case", "else", "new", "delete", "throw"];
    let is_template = text.ends_with('>') && !text.ends_with("->");
    let end = if is_template { opening(text, b'<', b'>')? } else { text.len() };
    let word = word_around(&text[..end], end);
    let is_name = text.as_bytes()[..end].last().is_some_and(|&byte| is_word(byte));
    (is_name && !KEYWORDS.contains(&&text[word.clone()])).then_some(word)
}

/// The partner of the bracket that ends a text.
fn opening(text: &str, open: u8, close: u8) -> Option<usize> {
    let mut depth = 0;
    let mut near = text.bytes().enumerate().rev().take(2000).take_while(|(_, byte)| *byte != b';');
    near.find_map(|(at, byte)| {
        depth += i32::from(byte == close) - i32::from(byte == open);
        (depth == 0).then_some(at)
    })
}

/// Splits at the commas that are outside brackets.
pub fn arguments(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let parts = list.split(|letter| {
        depth += i32::from("<({".contains(letter)) - i32::from(">)}".contains(letter));
        letter == ',' && depth == 0
    });
    parts.filter(|part| !part.trim().is_empty()).collect()
}
