//! An address within the site. The site may live under a path, so all are relative to its `<base>`.

use super::history;
use js_sys::decode_uri_component;
use leptos::prelude::*;
use lowerdeck_api::browser::escaped;
use lowerdeck_wire::Move;
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Address {
    /// The first part of the path: `ops`. The playground's is empty.
    pub section: String,
    /// The rest of the path, decoded: `tensor.empty`.
    pub name: String,
    query: Vec<(String, String)>,
    pub fragment: String,
}

impl Address {
    pub fn new(section: &str, name: &str) -> Self {
        Self { section: section.into(), name: name.into(), ..Self::default() }
    }

    pub fn current() -> Self {
        Self::of_url(&history::address()).unwrap_or_default()
    }

    /// `None` for an address outside the site.
    pub fn of_url(url: &str) -> Option<Self> {
        Some(Self::relative(url.strip_prefix(&document().base_uri().ok()??)?))
    }

    pub fn relative(relative: &str) -> Self {
        let (rest, fragment) = relative.split_once('#').unwrap_or((relative, ""));
        let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (section, name) = path.split_once('/').unwrap_or((path, ""));
        let name = name.trim_end_matches('/');
        Self {
            section: section.into(),
            name: decode_uri_component(name).map_or_else(|_| name.into(), String::from),
            query: form_urlencoded::parse(query.as_bytes()).into_owned().collect(),
            fragment: fragment.into(),
        }
    }

    /// A parameter of the query; empty if there is none.
    pub fn get(&self, key: &str) -> &str {
        self.query.iter().find(|(name, _)| name == key).map_or("", |(_, value)| value)
    }

    /// An empty value removes the parameter.
    pub fn with(mut self, key: &str, value: &str) -> Self {
        self.query.retain(|(name, _)| name != key);
        self.query.extend((!value.is_empty()).then(|| (key.into(), value.into())));
        self
    }

    pub fn at(self, fragment: impl Into<String>) -> Self {
        Self { fragment: fragment.into(), ..self }
    }

    pub fn put_in_history(&self, how: Move) {
        history::write(&self.to_string(), how);
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.section.is_empty() { "./" } else { &self.section })?;
        if !self.name.is_empty() {
            write!(f, "/{}", escaped(&self.name))?;
        }
        for (index, (key, value)) in self.query.iter().enumerate() {
            write!(f, "{}{key}={}", if index == 0 { '?' } else { '&' }, escaped(value))?;
        }
        match self.fragment.is_empty() {
            true => Ok(()),
            false => write!(f, "#{}", self.fragment),
        }
    }
}
