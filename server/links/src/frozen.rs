//! What a link holds, and how its id follows from that.

use crate::{Error, Text, error::damaged, pieces, text};
use lowerdeck_api::{
    Input, Request, Tensor, Trace,
    link::{self, KeptElements, Note},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::value::{RawValue, to_raw_value};
use sha2::{Digest, Sha256};
use std::{collections::HashMap, fmt, ops::Range, time::UNIX_EPOCH};

const FORMAT: u32 = 2;

/// The places among a link's texts that are no step's.
pub const SOURCE: i64 = -1;
pub const ELEMENTS: i64 = -2;
/// The pieces of large runs lie below this.
const RUNS: i64 = -2;

/// The bytes of tensors from which a `run` is kept outside the document.
const LARGE_RUN: usize = 256 << 10;

/// 130 bits of the SHA-256 of a link's document. The document holds its trace's id, which is
/// random, so even someone who knows the source, the steps and the notes cannot work it out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LinkId(pub(crate) String);

impl LinkId {
    const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
    const LENGTH: usize = 26;

    pub(crate) fn of(document: &str) -> Self {
        let letter = |byte: &u8| char::from(Self::ALPHABET[usize::from(byte % 32)]);
        Self(Sha256::digest(document).iter().take(Self::LENGTH).map(letter).collect())
    }

    /// In any letter case.
    pub fn parse(text: &str) -> Option<Self> {
        let id = text.to_ascii_lowercase();
        let is_id = id.len() == Self::LENGTH && id.bytes().all(|c| Self::ALPHABET.contains(&c));
        is_id.then_some(Self(id))
    }
}

impl fmt::Display for LinkId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// Every later version must read each format: `tests/fixtures` holds a sample of each.
#[derive(Serialize, Deserialize)]
pub(crate) struct Document<'a> {
    pub format: u32,
    pub title: String,
    /// Less its `source`.
    #[serde(borrow)]
    pub request: &'a RawValue,
    /// Less its steps' `text`.
    pub trace: &'a RawValue,
    pub notes: &'a RawValue,
    /// The hashes of what those two leave out.
    pub source: Option<String>,
    pub steps: Vec<String>,
    /// From format 2 on: the hash of the JSON of its [`KeptElements`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub elements: Option<String>,
    /// From format 2 on: the hashes of the pieces of the request's `run` and of the trace's, where
    /// those leave it out. Joined, the pieces are its JSON.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub request_run: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trace_run: Vec<String>,
}

impl Document<'_> {
    /// The places of those pieces: the request's, and the trace's.
    pub fn run_places(&self) -> [Range<i64>; 2] {
        let middle = RUNS - self.trace_run.len() as i64;
        [middle - self.request_run.len() as i64..middle, middle..RUNS]
    }

    /// The hash of each text that the link needs, with its place.
    pub fn texts(&self) -> impl Iterator<Item = (i64, &str)> {
        let source = self.source.as_deref().map(|hash| (SOURCE, hash));
        let elements = self.elements.as_deref().map(|hash| (ELEMENTS, hash));
        let pieces = self.request_run.iter().chain(&self.trace_run).map(String::as_str);
        let pieces = self.run_places().into_iter().flatten().zip(pieces);
        let steps = (0..).zip(self.steps.iter().map(String::as_str));
        pieces.chain(elements).chain(source).chain(steps)
    }
}

/// A link, less its texts.
pub struct Frozen {
    pub id: LinkId,
    pub(crate) created: i64,
    pub(crate) document: String,
}

/// By hash.
pub type Texts = HashMap<String, Text>;

impl Frozen {
    /// Every step must have its text. Takes a while for a large trace.
    pub fn new(request: &Request, trace: &Trace, notes: &[Note]) -> Result<(Self, Texts), Error> {
        let mut texts = Texts::new();
        let mut keep = |text: &str| {
            let hash = text::hash(text);
            if !texts.contains_key(&hash) {
                texts.insert(hash.clone(), Text::pack(text)?);
            }
            Ok::<_, Error>(hash)
        };
        let source = request.source.as_deref().map(&mut keep).transpose()?;
        let elements = trace.run.as_ref().and_then(KeptElements::of);
        let elements = elements.map(|it| keep(&serde_json::to_string(&it).map_err(damaged)?));
        let elements = elements.transpose()?;
        let (mut steps, mut before) = (Vec::<String>::new(), None);
        for step in &trace.steps {
            let text = step.text.as_deref().ok_or_else(|| damaged("a step has no text"))?;
            let same = steps.last().filter(|_| before.is_some_and(|it| std::ptr::eq(it, text)));
            steps.push(same.cloned().map_or_else(|| keep(text), Ok)?);
            before = Some(text);
        }
        let mut own_request = Request { source: None, ..request.clone() };
        let mut own_trace = trace.clone().without_text();
        let given = own_request
            .run
            .take_if(|run| run.inputs.iter().map(Input::size).sum::<usize>() > LARGE_RUN);
        let got = own_trace.run.take_if(|run| {
            let whole = run.tensors().filter(|tensor| tensor.summary.is_none());
            whole.map(Tensor::size).sum::<usize>() > LARGE_RUN
        });
        let document = serde_json::to_string(&Document {
            format: FORMAT,
            title: link::title(request, trace),
            request: &to_raw_value(&own_request).map_err(damaged)?,
            trace: &to_raw_value(&own_trace).map_err(damaged)?,
            notes: &to_raw_value(notes).map_err(damaged)?,
            source,
            steps,
            elements,
            request_run: given.map_or(Ok(Vec::new()), |run| pieces::write(&run, &mut keep))?,
            trace_run: got.map_or(Ok(Vec::new()), |run| pieces::write(&run, &mut keep))?,
        });
        let document = document.map_err(damaged)?;
        let created = UNIX_EPOCH.elapsed().map_or(0, |age| age.as_secs().cast_signed());
        Ok((Self { id: LinkId::of(&document), created, document }, texts))
    }

    pub(crate) fn parts(&self) -> Result<Document<'_>, Error> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        if self.read::<Versioned>()?.format > FORMAT {
            return Err(Error::Newer);
        }
        serde_json::from_str(&self.document).map_err(damaged)
    }

    /// Some fields of `title`, `request`, `trace` and `notes`, which have no texts.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Error> {
        serde_json::from_str(&self.document).map_err(damaged)
    }
}
