// What `web/src/browser/glue.rs` imports. The logic is in Rust; this folder drives CodeMirror.

export { viewFile } from "./file-view";
export { connectIndex } from "../editor/name-links";
export { editTableGen } from "./tablegen-editor";

/** Scrolls a list, and nothing around it, just far enough to show one of its rows. */
export function bringIntoView(row: Element, listSelector: string): void {
  const list = row.closest(listSelector);
  if (!list) return;
  const [inner, outer] = [row.getBoundingClientRect(), list.getBoundingClientRect()];
  const margin = inner.height;
  list.scrollTop += Math.min(0, inner.top - margin - outer.top);
  list.scrollTop += Math.max(0, inner.bottom + margin - outer.bottom);
}
