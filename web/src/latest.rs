//! A slot for one task at a time.

use futures::future::{AbortHandle, abortable};
use leptos::prelude::*;

/// Starting a task drops the one before, and with it any request that it has open. So a slow
/// answer never overwrites a newer one, and the server stops work that nobody awaits.
#[derive(Clone, Copy, Default)]
pub struct Latest(StoredValue<Option<AbortHandle>>);

impl Latest {
    /// A slot whose task ends when the view that made it goes.
    pub fn scoped() -> Self {
        let slot = Self::default();
        on_cleanup(move || slot.cancel());
        slot
    }

    pub fn start(self, task: impl Future<Output = ()> + 'static) {
        self.cancel();
        let (task, handle) = abortable(task);
        self.0.set_value(Some(handle));
        wasm_bindgen_futures::spawn_local(async { task.await.unwrap_or_default() });
    }

    pub fn cancel(self) {
        if let Some(handle) = self.0.write_value().take() {
            handle.abort();
        }
    }
}
