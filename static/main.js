// The bundle's entry. `bundle.js` resolves the two `page` names to wasm-bindgen's output.

import start from "page/page.js";
import wasm from "page/page_bg.wasm";
import "./styles/index.css";

// The server's <base> is relative, and must not move with the address as the page changes it.
document.querySelector("base").href = document.baseURI;

start({ module_or_path: new URL(wasm, import.meta.url) }).catch((error) => {
  document.body.textContent = `Lowerdeck could not start: ${error}. Reload the page.`;
});
