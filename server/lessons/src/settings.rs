//! The TOML in the fence that opens an example or an exercise.

use crate::{
    fault::{Cause, Fault},
    markdown::Node,
};
use serde::Deserialize;

#[derive(Clone)]
pub struct Settings {
    table: toml::Table,
    text: String,
    line: usize,
}

impl Settings {
    /// `keep` names settings to take over from the `earlier` example.
    pub fn of(fence: &Node, earlier: Option<&Self>) -> Result<Self, Fault> {
        let table = fence.text.parse().map_err(|error: toml::de::Error| {
            let before = &fence.text.as_bytes()[..error.span().map_or(0, |span| span.start)];
            let line = fence.line + 1 + before.iter().filter(|&&byte| byte == b'\n').count();
            Fault::at(line, Cause::NotToml(error.into()))
        })?;
        let mut settings = Self { table, text: fence.text.clone(), line: fence.line };
        for key in settings.take::<Vec<String>>("keep")? {
            let missing = || settings.fault("keep", Cause::NothingToKeep { key: key.clone() });
            let value = earlier.and_then(|it| it.table.get(&key)).ok_or_else(missing)?;
            settings.table.insert(key, value.clone());
        }
        Ok(settings)
    }

    pub fn take<'a, T: Deserialize<'a> + Default>(&mut self, key: &str) -> Result<T, Fault> {
        let value = self.table.remove(key).map(toml::Value::try_into).transpose();
        value.map(Option::unwrap_or_default).map_err(|error| self.unreadable(key, error))
    }

    /// All that has not been taken.
    pub fn rest<'a, T: Deserialize<'a>>(&self) -> Result<T, Fault> {
        serde_path_to_error::deserialize(toml::Value::Table(self.table.clone())).map_err(|error| {
            let key = error.path().iter().next().map(ToString::to_string).unwrap_or_default();
            self.unreadable(&key, error.into_inner())
        })
    }

    fn unreadable(&self, key: &str, error: toml::de::Error) -> Fault {
        self.fault(key, Cause::Setting { key: key.into(), error: error.into() })
    }

    /// At the line of this key.
    pub fn fault(&self, key: &str, cause: Cause) -> Fault {
        let found =
            self.text.lines().position(|it| it.trim_start_matches([' ', '[']).starts_with(key));
        Fault::at(self.line + found.map_or(0, |index| index + 1), cause)
    }
}
