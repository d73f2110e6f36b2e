// Leads from an op in the IR to its page.

import type { Extension } from "@codemirror/state";

/** Hover cards and links, for the editor and for every listing. */
export function opLinks(): Extension {
  return [];
}

/** Completes the names of ops and passes in the source. */
export function completion(): Extension {
  return [];
}
