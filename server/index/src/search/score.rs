//! How well a name fits what was typed.
//!
//! A name is a row of words, however it joins them: `tensor.empty`, `Tensor_EmptyOp`. Each word of
//! the query is compared with each distinct word once, which keeps typing errors cheap to forgive.

use std::collections::HashMap;

#[derive(Default)]
pub struct Vocabulary(HashMap<Box<str>, u32>);

pub struct Key {
    pub name: Box<str>,
    /// Its letters and digits, in lower case.
    flat: Box<str>,
    words: Box<[u32]>,
    /// Where its last part starts in `flat`: `empty`, `EmptyOp`, `TensorOps.td`.
    tail: u16,
    /// A bit for each letter that it has.
    letters: u32,
}

impl Key {
    pub fn new(name: &str, is_path: bool, vocabulary: &mut Vocabulary) -> Self {
        let mut number = |word: String| {
            let next = vocabulary.0.len() as u32;
            *vocabulary.0.entry(word.into()).or_insert(next)
        };
        // Nearly all of C++ and nearly all files are under this name, so it says nothing.
        let bare = name.strip_prefix("mlir::").or(name.strip_prefix("mlir/")).unwrap_or(name);
        let separators: &[char] = if is_path { &['/'] } else { &['.', ':'] };
        let (flat, head) = (flatten(bare), &bare[..bare.rfind(separators).unwrap_or(0)]);
        Self {
            name: name.into(),
            words: words(bare).into_iter().map(&mut number).collect(),
            tail: flatten(head).len().min(u16::MAX.into()) as u16,
            letters: letters(&flat),
            flat: flat.into(),
        }
    }
}

pub struct Query<'a> {
    text: &'a str,
    flat: String,
    letters: u32,
    /// For each of its words, what it costs to take each word of the vocabulary for it.
    costs: Vec<Vec<Option<u8>>>,
}

impl<'a> Query<'a> {
    const MAX_WORDS: usize = 16;

    pub fn new(typed: &'a str, vocabulary: &Vocabulary) -> Option<Self> {
        // As pasted from IR, a command line or C++.
        let text = typed.trim().trim_matches(|it| "\"'`!#-:<>()".contains(it));
        let bare = text.strip_prefix("mlir::").or(text.strip_prefix("mlir/")).unwrap_or(text);
        let (flat, words) = (flatten(bare), words(bare));
        let costs = words.iter().take(Self::MAX_WORDS).map(|typed| {
            let mut costs = vec![None; vocabulary.0.len()];
            vocabulary.0.iter().for_each(|(word, &at)| costs[at as usize] = cost(typed, word));
            costs
        });
        (!flat.is_empty()).then(|| Self {
            text,
            letters: letters(&flat),
            costs: costs.collect(),
            flat,
        })
    }

    /// The tiers are far enough apart that a bias only reorders neighbours.
    pub fn score(&self, key: &Key) -> Option<i16> {
        let missing = (self.letters & !key.letters).count_ones();
        if missing > 2 {
            return None;
        }
        let (flat, tail) = (&*self.flat, &key.flat[usize::from(key.tail)..]);
        let extra = |text: &str| text.len().saturating_sub(flat.len()).min(60) as i16;
        let ends_so =
            key.name.strip_suffix(self.text).is_some_and(|it| it.ends_with(['.', ':', '/']));
        let whole = if missing > 0 {
            None
        } else if *key.name == *self.text {
            Some(1000)
        } else if ends_so {
            // `return` is sooner `func.return` than `scf.reduce.return`.
            let nested = key.name.matches('.').count().saturating_sub(1).min(1) as i16;
            Some(if key.name.starts_with("mlir::") && key.tail == 0 {
                1000
            } else {
                960 - 12 * nested
            })
        } else if *key.flat == *flat {
            Some(930)
        } else if tail == flat {
            Some(880)
        } else if key.flat.starts_with(flat) {
            Some(780 - extra(&key.flat))
        } else {
            tail.starts_with(flat).then(|| 750 - extra(tail))
        };
        let misspelt = |text: &str| Some(790 - 70 * i16::from(typos(flat, text)?));
        let scattered = || match missing == 0 && flat.len() > 2 {
            true if key.flat.contains(flat) => Some(500 - extra(&key.flat)),
            true => is_subsequence(flat, tail).then(|| 300 - extra(tail)),
            false => None,
        };
        let near = || {
            let of_tail = (key.tail > 0).then(|| misspelt(tail)).flatten().map(|score| score - 30);
            misspelt(&key.flat).max(of_tail)
        };
        whole.or_else(near).max(self.by_words(key)).or_else(scattered)
    }

    /// Each word of the query takes a word of the name, in any order.
    fn by_words(&self, key: &Key) -> Option<i16> {
        let (mut taken, mut last, mut total) = (0_u64, 0, 0);
        for costs in &self.costs {
            let free = key.words.iter().enumerate().take(64).filter(|(at, _)| taken >> at & 1 == 0);
            let priced = free.filter_map(|(at, &word)| {
                Some((i16::from(costs[word as usize]?) + if at < last { 12 } else { 0 }, at))
            });
            let (cost, at) = priced.min()?;
            (taken, last, total) = (taken | 1 << at, at, total + cost);
        }
        Some(790 - total - 20 * (key.words.len() - self.costs.len()).min(8) as i16)
    }
}

fn cost(typed: &str, word: &str) -> Option<u8> {
    if word.starts_with(typed) {
        return Some(if word == typed { 0 } else { 15 + (word.len() - typed.len()).min(15) as u8 });
    }
    let shortened = typed.len() > 2 && word.starts_with(&typed[..1]) && is_subsequence(typed, word);
    typos(typed, word).map(|typos| 60 * typos).or(shortened.then_some(110))
}

/// How many slips of the finger lie between two texts, if that is few for their length.
fn typos(typed: &str, text: &str) -> Option<u8> {
    let most = [4, 10].iter().filter(|&&length| typed.len() >= length).count();
    let is_near = typed.len().abs_diff(text.len()) <= most
        && (letters(typed) ^ letters(text)).count_ones() as usize <= 2 * most;
    let distance = (most > 0 && is_near).then(|| strsim::osa_distance(typed, text))?;
    (distance <= most).then_some(distance as u8)
}

fn is_subsequence(typed: &str, text: &str) -> bool {
    let mut rest = text.bytes();
    typed.bytes().all(|wanted| rest.any(|byte| byte == wanted))
}

fn flatten(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).map(|it| it.to_ascii_lowercase()).collect()
}

fn letters(flat: &str) -> u32 {
    flat.bytes().fold(0, |letters, byte| letters | 1 << byte.wrapping_sub(b'a').min(26))
}

/// `LLVM_FAddOp` is `llvm`, `f`, `add` and `op`.
fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in text.split(|letter: char| !letter.is_ascii_alphanumeric()) {
        let (bytes, mut start) = (part.as_bytes(), 0);
        for at in 1..=bytes.len() {
            let opens_word = |letter: &u8| {
                let ends_capitals = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
                letter.is_ascii_uppercase()
                    && (ends_capitals || !bytes[at - 1].is_ascii_uppercase())
            };
            if bytes.get(at).is_none_or(opens_word) {
                words.push(part[std::mem::replace(&mut start, at)..at].to_ascii_lowercase());
            }
        }
    }
    words
}
