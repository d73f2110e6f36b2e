//! The codebase browser.

mod accessors;
mod every_op;
mod files;
mod ods;
mod pages;
mod search;
mod team;
mod wordings;

use crate::server::{Server, text};
use serde::de::DeserializeOwned;
use std::path::{Path, PathBuf};

const TENSOR_TD: &str = "mlir/Dialect/Tensor/IR/TensorOps.td";
const TENSOR_HEADER: &str = "mlir/Dialect/Tensor/IR/TensorOps.h.inc";

fn installed() -> PathBuf {
    Path::new(env!("MLIR_SYS_220_PREFIX")).join("include")
}

/// Questions to the index, by routes under `/api/v1/`.
trait Browse {
    fn ask<T: DeserializeOwned>(&self, route: &str) -> T;
    fn status(&self, route: &str) -> u16;
    fn raw(&self, file: &str) -> String;
    fn line(&self, file: &str, line: u32) -> String;
    /// The query for a word on the first line that starts so: `FILE?line=1&column=2`.
    fn at(&self, file: &str, start: &str, word: &str) -> String;
}

impl Browse for Server {
    #[track_caller]
    fn ask<T: DeserializeOwned>(&self, route: &str) -> T {
        let response = self.get(&format!("/api/v1/{route}"));
        let (status, body) = (response.status(), text(response));
        assert_eq!(status, 200, "{route}: {body}");
        serde_json::from_str(&body).unwrap()
    }

    fn status(&self, route: &str) -> u16 {
        self.get(&format!("/api/v1/{route}")).status().as_u16()
    }

    fn raw(&self, file: &str) -> String {
        text(self.get(&format!("/api/v1/files/{file}?raw=true")))
    }

    fn line(&self, file: &str, line: u32) -> String {
        self.raw(file).lines().nth(line as usize - 1).unwrap().to_owned()
    }

    fn at(&self, file: &str, start: &str, word: &str) -> String {
        let raw = self.raw(file);
        let (line, code) =
            (1..).zip(raw.lines()).find(|it| it.1.trim().starts_with(start)).unwrap();
        format!("{file}?line={line}&column={}", code.find(word).unwrap() + 1)
    }
}
