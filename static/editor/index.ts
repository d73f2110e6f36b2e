// What `web/src/code.rs` imports. The page's logic is in Rust; this folder only drives CodeMirror.

export { copyText } from "./clipboard";
export { Editor } from "./editor";
export { TextView } from "./text-view";
