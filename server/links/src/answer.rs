//! A link as the API gives it: the stored JSON, with the texts put back as it is sent.

use crate::{
    Error, Frozen, LinkStore,
    error::damaged,
    frozen::{Document, SOURCE},
};
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use serde_json::{json, value::RawValue};
use std::{collections::BTreeMap, sync::Arc};

/// JSON, cut at the places where a text goes.
#[derive(Default)]
struct Outline {
    gaps: Vec<(String, i64)>,
    rest: String,
}

impl Outline {
    fn of(link: &Frozen, inline_text: bool) -> Result<Self, Error> {
        let Document { title, request, trace, notes, source, .. } = link.parts()?;
        let (id, created, title) = (&link.id, link.created, json!(title));
        let mut outline = Self::default();
        outline.rest = format!(r#"{{"id":"{id}","title":{title},"created":{created},"request":"#);
        match source {
            Some(_) => outline.object_with("source", SOURCE, request)?,
            None => outline.rest += request.get(),
        }
        outline.rest += r#","trace":"#;
        match inline_text {
            true => outline.trace_with_text(trace)?,
            false => outline.rest += trace.get(),
        }
        outline.rest += &format!(r#","notes":{notes}}}"#);
        Ok(outline)
    }

    /// The object, with a text as one more field.
    fn object_with(&mut self, field: &str, place: i64, object: &RawValue) -> Result<(), Error> {
        let fields = object.get().strip_prefix('{').ok_or_else(|| damaged("not an object"))?;
        let comma = if fields.trim_start() == "}" { "" } else { "," };
        self.rest += &format!(r#"{{"{field}":""#);
        let before = std::mem::replace(&mut self.rest, format!(r#""{comma}{fields}"#));
        self.gaps.push((before, place));
        Ok(())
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
        let fill = move |(before, place): (String, i64)| {
            let (store, id) = (Arc::clone(&store), id.clone());
            async move {
                let text = store.text_at(&id, place).await?;
                let chunks = text.ok_or(Error::Deleted)?.chunks()?;
                let chunks = chunks.map(|chunk| chunk.map(escaped));
                Ok::<_, Error>(stream::iter(std::iter::once(Ok(before)).chain(chunks)))
            }
        };
        Ok(stream::iter(gaps).then(fill).try_flatten().chain(stream::iter([Ok(rest)])))
    }
}
