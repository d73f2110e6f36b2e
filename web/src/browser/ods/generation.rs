//! Asks the server what `mlir-tblgen` makes of the text.

use super::text::Source;
use crate::client::Call;
use leptos::prelude::*;
use lowerdeck_api::{
    Severity,
    browser::{OdsDiagnostic, OdsRequest, OdsResult},
};
use std::sync::Arc;

/// What the server said of the text.
#[derive(Clone, Copy, Default)]
pub struct Generation {
    /// It stays while errors keep the file in view from being generated.
    pub result: RwSignal<Option<Arc<OdsResult>>>,
    pub diagnostics: RwSignal<Vec<OdsDiagnostic>>,
    /// `result` is not of the text in the editor.
    pub stale: RwSignal<bool>,
    pub busy: RwSignal<bool>,
}

impl Generation {
    pub async fn run(self, source: Source, shown: Memo<String>) {
        self.busy.set(true);
        let answer = generate(source).await.unwrap_or_else(|message| OdsResult {
            diagnostics: vec![OdsDiagnostic {
                severity: Severity::Error,
                message,
                line: None,
                column: None,
            }],
            ..OdsResult::default()
        });
        let has_errors = answer.diagnostics.iter().any(|it| it.severity == Severity::Error);
        let shown = shown.get_untracked();
        let failed =
            has_errors && !answer.outputs.iter().any(|it| shown.is_empty() || it.file == shown);
        self.diagnostics.set(answer.diagnostics.clone());
        self.stale.set(failed);
        self.busy.set(false);
        if !failed {
            self.result.set(Some(Arc::new(answer)));
        }
    }
}

async fn generate(source: Source) -> Result<OdsResult, String> {
    let source = source?.to_string();
    if source.len() > OdsRequest::MAX_BYTES {
        let limit = OdsRequest::MAX_BYTES >> 10;
        return Err(format!("The text is over {limit} KiB. Leave out the records that you can."));
    }
    let answer = async { Call::post("ods", &OdsRequest { source }).await?.json().await };
    answer.await.map_err(|error| error.to_string())
}
