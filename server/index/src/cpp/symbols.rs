//! The declarations of many files, joined into one tree of scopes.

use super::Declarations;
use itertools::Itertools;
use lowerdeck_api::browser::{Kind, Place};
use std::{collections::HashMap, ops::Range, sync::Arc};

/// A namespace, a class or an enum.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct Scope(u32);

/// A name in a scope. Overloads, and a function and its body, are one symbol.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct Symbol {
    name: u32,
    pub scope: Scope,
}

pub struct Declared {
    pub symbol: Symbol,
    pub kind: Kind,
    /// How many classes and enums it is written inside.
    pub depth: u8,
    /// It is the body of something that was declared before: `EmptyOp::build`.
    pub qualified: bool,
    pub line: u32,
    pub end: u32,
    file: u32,
    typed: u32,
    /// How many declarations back the one is that it is written inside; 0 for none.
    parent: u32,
}

#[derive(Default)]
pub struct File {
    path: String,
    declared: Range<usize>,
    /// The namespace that it is included into.
    root: Scope,
    pub usings: Vec<String>,
}

#[derive(Default)]
pub struct Symbols {
    strings: Vec<Arc<str>>,
    numbers: HashMap<Arc<str>, u32>,
    scopes: Vec<Symbol>,
    scope_numbers: HashMap<Symbol, Scope>,
    files: Vec<File>,
    file_numbers: HashMap<String, usize>,
    declared: Vec<Declared>,
    /// Indices into `declared`, in the order of their symbols.
    sorted: Vec<u32>,
}

impl Scope {
    pub const GLOBAL: Self = Self(0);
}

impl Symbols {
    /// `included` gives the path of what an include in a file names.
    pub fn new(
        mut files: Vec<Declarations>,
        included: impl Fn(&str, &str) -> Option<String>,
    ) -> Self {
        let mut symbols = Self { scopes: vec![Symbol::default()], ..Self::default() };
        symbols.number("");
        symbols.declared.reserve_exact(files.iter().map(|file| file.list.len()).sum());
        // Includers come before what they include, and classes before their members' bodies.
        let endings = [".h", ".h.inc", ".cpp"];
        files.sort_by_key(|it| endings.iter().position(|end| it.path.ends_with(end)).unwrap_or(9));
        let mut roots = HashMap::new();
        for file in files {
            symbols.add(&file, roots.get(&file.path).copied().unwrap_or_default());
            for (name, line) in file.includes.iter().filter(|(name, _)| name.ends_with(".inc")) {
                if let Some(path) = included(&file.path, name) {
                    roots.entry(path).or_insert(symbols.namespace_at(&file.path, *line));
                }
            }
        }
        let declared = &symbols.declared;
        symbols.sorted = (0..declared.len() as u32).collect();
        symbols.sorted.sort_by_key(|&index| {
            let it = &declared[index as usize];
            (it.symbol, it.qualified, it.kind == Kind::Alias)
        });
        symbols
    }

    fn number(&mut self, text: &str) -> u32 {
        self.numbers.get(text).copied().unwrap_or_else(|| {
            let (text, number) = (Arc::<str>::from(text), self.strings.len() as u32);
            self.strings.push(text.clone());
            self.numbers.insert(text, number);
            number
        })
    }

    fn open(&mut self, symbol: Symbol) -> Scope {
        *self.scope_numbers.entry(symbol).or_insert_with(|| {
            self.scopes.push(symbol);
            Scope(self.scopes.len() as u32 - 1)
        })
    }

    fn add(&mut self, file: &Declarations, root: Scope) {
        let numbers = file.strings.iter().map(|text| self.number(text)).collect_vec();
        let first = self.declared.len();
        // The scopes around the next declaration, each with its own declaration's index.
        let mut around: Vec<(Scope, usize)> = Vec::new();
        for found in &file.list {
            let (kind, index) = (found.kind(), self.declared.len());
            if kind != Kind::Macro {
                around.truncate(found.nesting.into());
            }
            let outer = around.last().filter(|_| kind != Kind::Macro);
            let qualifier = &file.strings[found.qualifier as usize];
            let written_in = outer.map_or(root, |(scope, _)| *scope);
            let scope = match kind {
                Kind::Macro => Scope::GLOBAL,
                _ => self.qualify(written_in, qualifier, &file.usings),
            };
            let symbol = Symbol { name: numbers[found.name as usize], scope };
            let parent = outer.map(|(_, index)| &self.declared[*index]);
            let class = parent.filter(|parent| parent.kind != Kind::Namespace);
            self.declared.push(Declared {
                symbol,
                kind,
                depth: class.map_or(0, |class| class.depth + 1),
                qualified: !qualifier.is_empty() && kind != Kind::Class,
                line: found.line,
                end: found.end,
                file: self.files.len() as u32,
                typed: numbers[found.typed as usize],
                parent: outer.map_or(0, |(_, parent)| (index - parent) as u32),
            });
            if matches!(kind, Kind::Namespace | Kind::Class | Kind::Enum) {
                around.push((self.open(symbol), index));
            }
        }
        self.file_numbers.insert(file.path.clone(), self.files.len());
        let (path, usings) = (file.path.clone(), file.usings.clone());
        self.files.push(File { path, declared: first..self.declared.len(), root, usings });
    }

    /// The scope that a declaration's qualifier names, made now if no file has declared it.
    fn qualify(&mut self, from: Scope, qualifier: &str, usings: &[String]) -> Scope {
        if qualifier.is_empty() {
            return from;
        }
        let path = segments(qualifier);
        let used = usings.iter().map(String::as_str).chain(["mlir"]);
        let used = used.filter_map(|name| self.descend(Scope::GLOBAL, &segments(name)));
        let known = self.outwards(from).chain(used).find_map(|scope| self.descend(scope, &path));
        known.unwrap_or_else(|| {
            path.iter().fold(from, |scope, name| {
                let name = self.number(name);
                self.open(Symbol { name, scope })
            })
        })
    }

    pub fn descend(&self, from: Scope, path: &[&str]) -> Option<Scope> {
        path.iter().try_fold(from, |scope, name| self.scope_of(self.symbol(scope, name)?))
    }

    /// The scope itself, then each that it is in.
    pub fn outwards(&self, from: Scope) -> impl Iterator<Item = Scope> {
        let outer = |&scope: &Scope| (scope != Scope::GLOBAL).then(|| self.owner(scope).scope);
        std::iter::successors(Some(from), outer)
    }

    /// It may not be declared there.
    pub fn symbol(&self, scope: Scope, name: &str) -> Option<Symbol> {
        Some(Symbol { name: *self.numbers.get(name)?, scope })
    }

    pub fn owner(&self, scope: Scope) -> Symbol {
        self.scopes[scope.0 as usize]
    }

    pub fn scope_of(&self, symbol: Symbol) -> Option<Scope> {
        self.scope_numbers.get(&symbol).copied()
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        &self.strings[symbol.name as usize]
    }

    pub fn full_name(&self, symbol: Symbol) -> String {
        let scopes = self.outwards(symbol.scope).filter(|&scope| scope != Scope::GLOBAL);
        let symbols = std::iter::once(symbol).chain(scopes.map(|scope| self.owner(scope)));
        symbols.collect_vec().into_iter().rev().map(|symbol| self.name(symbol)).join("::")
    }

    pub fn typed(&self, declared: &Declared) -> &str {
        &self.strings[declared.typed as usize]
    }

    pub fn path(&self, declared: &Declared) -> &str {
        &self.files[declared.file as usize].path
    }

    pub fn place(&self, declared: &Declared) -> Place {
        Place { file: self.path(declared).to_owned(), line: declared.line }
    }

    fn between(&self, low: Symbol, high: Symbol) -> impl Iterator<Item = &Declared> {
        let at = |index: &u32| &self.declared[*index as usize];
        let start = self.sorted.partition_point(|index| at(index).symbol < low);
        self.sorted[start..].iter().map(at).take_while(move |declared| declared.symbol <= high)
    }

    /// The main one first.
    pub fn declarations(&self, symbol: Symbol) -> impl Iterator<Item = &Declared> {
        self.between(symbol, symbol)
    }

    /// In any scope.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &Declared> + use<'_> {
        let range = |low: Symbol| self.between(low, Symbol { scope: Scope(u32::MAX), ..low });
        self.symbol(Scope::GLOBAL, name).map(range).into_iter().flatten()
    }

    pub fn all(&self) -> &[Declared] {
        &self.declared
    }

    pub fn file(&self, path: &str) -> Option<&File> {
        self.file_numbers.get(path).map(|&number| &self.files[number])
    }

    pub fn in_file(&self, path: &str) -> &[Declared] {
        self.file(path).map_or(&[], |file| &self.declared[file.declared.clone()])
    }

    /// Those whose names are on these lines.
    pub fn on_lines(&self, path: &str, first: u32, last: u32) -> &[Declared] {
        let all = self.in_file(path);
        let from = &all[all.partition_point(|declared| declared.line < first)..];
        &from[..from.partition_point(|declared| declared.line <= last)]
    }

    /// Those that a line is inside, from the innermost.
    pub fn around(&self, path: &str, line: u32) -> impl Iterator<Item = &Declared> + use<'_> {
        let all = self.in_file(path);
        let begun = &all[..all.partition_point(|declared| declared.line <= line)];
        let last = begun.iter().rposition(|it| it.kind != Kind::Macro || it.end >= line);
        let parent = |&at: &usize| (all[at].parent > 0).then(|| at - all[at].parent as usize);
        std::iter::successors(last, parent).map(|at| &all[at]).filter(move |it| it.end >= line)
    }

    /// Where the names on a line are looked up first.
    pub fn scope_at(&self, path: &str, line: u32) -> Option<Scope> {
        let inner = |it: &Declared| match it.kind {
            Kind::Namespace | Kind::Class | Kind::Enum => self.scope_of(it.symbol),
            _ => Some(it.symbol.scope),
        };
        self.around(path, line).find_map(inner).or(self.file(path).map(|file| file.root))
    }

    fn namespace_at(&self, path: &str, line: u32) -> Scope {
        let namespace = self.around(path, line).find(|it| it.kind == Kind::Namespace);
        namespace.and_then(|it| self.scope_of(it.symbol)).unwrap_or_default()
    }
}

/// The names in `::a::B<c::D>::E`, which are `a`, `B` and `E`, less the words around a type.
pub fn segments(path: &str) -> Vec<&str> {
    const AROUND: [&str; 8] =
        ["public", "protected", "private", "virtual", "const", "typename", "template", "struct"];
    let mut depth = 0;
    let words = path.split(|letter: char| {
        depth += i32::from(letter == '<') - i32::from(letter == '>');
        depth > 0 || !(letter.is_alphanumeric() || letter == '_')
    });
    words.filter(|word| !word.is_empty() && !AROUND.contains(word)).collect()
}
