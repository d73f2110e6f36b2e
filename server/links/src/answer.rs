//! A link as the API gives it: the stored JSON, with the texts put back as it is sent.

use crate::{
    Error, Frozen, LinkStore,
    error::damaged,
    frozen::{Document, SOURCE},
    pieces,
};
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use serde::de::DeserializeOwned;
use serde_json::{json, value::RawValue};
use std::{collections::BTreeMap, iter, mem, ops::Range, sync::Arc};
use tokio::{runtime::Handle, task::block_in_place};

/// JSON, cut at the places where a text goes.
struct Outline {
    gaps: Vec<Gap>,
    rest: String,
}

struct Gap {
    before: String,
    place: i64,
    /// The text goes between quotes. Otherwise it is JSON itself.
    is_string: bool,
}

impl Outline {
    fn of(link: &Frozen, inline_text: bool) -> Result<Self, Error> {
        let document = link.parts()?;
        let [request_run, trace_run] = document.run_places();
        let Document { title, request, trace, notes, source, .. } = document;
        let (id, created, title) = (&link.id, link.created, json!(title));
        let rest = format!(r#"{{"id":"{id}","title":{title},"created":{created},"request":"#);
        let mut outline = Self { gaps: Vec::new(), rest };
        match source {
            Some(_) => outline.object_with("source", SOURCE, request)?,
            None => outline.rest += request.get(),
        }
        outline.add_run(request_run);
        outline.rest += r#","trace":"#;
        match inline_text {
            true => outline.trace_with_text(trace)?,
            false => outline.rest += trace.get(),
        }
        outline.add_run(trace_run);
        outline.rest += &format!(r#","notes":{notes}}}"#);
        Ok(outline)
    }

    /// The object, with a text as one more field.
    fn object_with(&mut self, field: &str, place: i64, object: &RawValue) -> Result<(), Error> {
        let fields = object.get().strip_prefix('{').ok_or_else(|| damaged("not an object"))?;
        let comma = if fields.trim_start() == "}" { "" } else { "," };
        self.rest += &format!(r#"{{"{field}":""#);
        let before = mem::replace(&mut self.rest, format!(r#""{comma}{fields}"#));
        self.gaps.push(Gap { before, place, is_string: true });
        Ok(())
    }

    /// Gives the object that has just ended its `run`, if that is kept apart.
    fn add_run(&mut self, places: Range<i64>) {
        if places.is_empty() {
            return;
        }
        self.rest.pop();
        self.rest += r#","run":"#;
        for place in places {
            self.gaps.push(Gap { before: mem::take(&mut self.rest), place, is_string: false });
        }
        self.rest += "}";
    }

    fn trace_with_text(&mut self, trace: &RawValue) -> Result<(), Error> {
        let mut fields: BTreeMap<String, &RawValue> =
            serde_json::from_str(trace.get()).map_err(damaged)?;
        let steps = fields.remove("steps").ok_or_else(|| damaged("no steps"))?;
        let steps: Vec<&RawValue> = serde_json::from_str(steps.get()).map_err(damaged)?;
        self.rest += "{";
        for (name, value) in fields {
            self.rest += &format!("{}:{value},", json!(name));
        }
        self.rest += r#""steps":["#;
        for (place, step) in (0..).zip(steps) {
            self.rest += if place > 0 { "," } else { "" };
            self.object_with("text", place, step)?;
        }
        self.rest += "]}";
        Ok(())
    }
}

/// As it stands between a JSON string's quotes.
fn escaped(text: String) -> String {
    let quoted = json!(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

impl LinkStore {
    /// The body of `GET /api/v1/links/{id}`. It holds one compressed text at a time.
    pub fn answer(
        self: &Arc<Self>,
        link: &Frozen,
        inline_text: bool,
    ) -> Result<impl Stream<Item = Result<String, Error>> + Send + use<>, Error> {
        let Outline { gaps, rest } = Outline::of(link, inline_text)?;
        let (store, id) = (Arc::clone(self), link.id.clone());
        let fill = move |Gap { before, place, is_string }| {
            let (store, id) = (Arc::clone(&store), id.clone());
            async move {
                let text = store.text_at(&id, place).await?;
                let chunks = text.ok_or(Error::Deleted)?.chunks()?;
                let chunks =
                    chunks.map(move |chunk| if is_string { chunk.map(escaped) } else { chunk });
                Ok::<_, Error>(stream::iter(iter::once(Ok(before)).chain(chunks)))
            }
        };
        Ok(stream::iter(gaps).then(fill).try_flatten().chain(stream::iter([Ok(rest)])))
    }

    /// Some fields of that body, without the steps' text.
    pub fn read<T: DeserializeOwned>(self: &Arc<Self>, link: &Frozen) -> Result<T, Error> {
        block_in_place(|| {
            let (mut answer, runtime) = (self.answer(link, false)?.boxed(), Handle::current());
            pieces::read(iter::from_fn(|| runtime.block_on(answer.next())))
        })
    }

    /// The most that the body holds at a time, in bytes.
    pub async fn size_of_answer(&self, link: &Frozen, inline_text: bool) -> Result<usize, Error> {
        let below = if inline_text { i64::MAX } else { 0 };
        Ok(link.document.len() + self.largest_text(&link.id, below).await?)
    }
}
