//! A lesson's Markdown: its outermost blocks, and its prose as HTML.

use itertools::Itertools;
use lowerdeck_api::lesson::{Code, Notation};
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag};
use serde::{Deserialize, de::value};

pub struct Node<'a> {
    pub line: usize,
    /// As it is written.
    pub source: &'a str,
    /// Without its markup. For a fence, its code.
    pub text: String,
    pub kind: Kind<'a>,
}

pub enum Kind<'a> {
    Heading(HeadingLevel),
    Paragraph,
    /// In lower case.
    Fence(Vec<String>),
    /// With each item's line and source.
    List(Vec<(usize, &'a str)>),
    Quote,
    Other,
}

impl Node<'_> {
    /// Those after a fence's backticks.
    pub fn words(&self) -> Vec<&str> {
        match &self.kind {
            Kind::Fence(words) => words.iter().map(String::as_str).collect(),
            _ => Vec::new(),
        }
    }

    /// Of a fence in a language that the page has colours for.
    pub fn code(&self) -> Option<Code> {
        let language = value::StrDeserializer::<value::Error>::new(self.words().first()?);
        let notation = Notation::deserialize(language).ok()?;
        Some(Code { notation, text: self.text.as_str().into() })
    }
}

/// Comments and front matter are left out.
pub fn nodes(markdown: &str) -> Vec<Node<'_>> {
    let starts = [0].into_iter().chain(markdown.match_indices('\n').map(|(at, _)| at + 1));
    let starts = starts.collect_vec();
    let mut options = Options::ENABLE_TABLES;
    options.set(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS, markdown.starts_with("---"));
    let (mut nodes, mut depth) = (Vec::<Node>::new(), 0);
    for (event, range) in Parser::new_ext(markdown, options).into_offset_iter() {
        let line = starts.partition_point(|&start| start <= range.start);
        // From the start of its line, since indentation has a meaning.
        let source = &markdown[starts[line - 1]..range.end];
        if depth == 0 {
            let is_hidden =
                matches!(event, Event::Start(Tag::MetadataBlock(_))) || source.starts_with("<!--");
            let source = if is_hidden { "" } else { source };
            nodes.push(Node { line, source, text: String::new(), kind: kind_of(&event) });
        }
        let node = nodes.last_mut().expect("the first event is outermost");
        match event {
            Event::Start(tag) => {
                depth += 1;
                if let (Tag::Item, 2, Kind::List(items)) = (tag, depth, &mut node.kind) {
                    items.push((line, source));
                }
            }
            Event::End(_) => depth -= 1,
            Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) => node.text += &text,
            Event::SoftBreak | Event::HardBreak => node.text.push(' '),
            _ => {}
        }
    }
    nodes.retain(|node| !node.source.is_empty());
    nodes
}

fn kind_of<'a>(event: &Event) -> Kind<'a> {
    match event {
        Event::Start(Tag::Heading { level, .. }) => Kind::Heading(*level),
        Event::Start(Tag::Paragraph) => Kind::Paragraph,
        Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
            Kind::Fence(info.split_whitespace().map(str::to_lowercase).collect())
        }
        Event::Start(Tag::List(None)) => Kind::List(Vec::new()),
        Event::Start(Tag::BlockQuote(_)) => Kind::Quote,
        _ => Kind::Other,
    }
}

/// The lines such as `[name]: address`, which a block anywhere in the file may refer to.
pub fn link_definitions(markdown: &str) -> String {
    let parser = Parser::new(markdown);
    parser.reference_definitions().iter().map(|(_, it)| &markdown[it.span.clone()]).join("\n")
}

/// A link leads to the web or to a page of this site. HTML in the text stays text.
pub fn html(markdown: &str) -> String {
    let is_local = |url: &str| !url.split(['/', '?', '#']).next().unwrap_or(url).contains(':');
    lowerdeck_index::markdown::render(markdown, |_| None, is_local).0
}
