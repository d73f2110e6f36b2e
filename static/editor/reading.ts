// What the editor and the viewer share: moving about, finding, and matching brackets.

import { standardKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { opLinks } from "./links";

/** Left to type over a selection, Chromium keeps its colour in a style, which the policy forbids. */
const typingOver = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { selection, readOnly } = view.state;
    if (inputType !== "insertText" || !data || selection.main.empty) return false;
    const edit = { ...view.state.replaceSelection(data), userEvent: "input.type" };
    if (!readOnly) view.dispatch({ ...edit, scrollIntoView: true });
    return true;
  },
});

/** Lets CodeMirror work under the page's content security policy. */
export function nonce(): Extension {
  const meta = document.querySelector<HTMLMetaElement>("meta[name=csp-nonce]");
  return [EditorView.cspNonce.of(meta?.content ?? ""), typingOver];
}

/** For a text in any language. */
export function finding(label: string): Extension {
  return [
    nonce(),
    highlightSelectionMatches({ wholeWords: true, minSelectionLength: 2, maxMatches: 1000 }),
    highlightSpecialChars(),
    bracketMatching(),
    search({ top: true }),
    keymap.of([...searchKeymap, ...standardKeymap]),
    // The tab stop is spelled out for text that is not editable, and for checkers.
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  ];
}

/** For IR. */
export function reading(label: string, line = "//"): Extension {
  return [
    // A double click then takes `%arg0` or `arith.addf` whole, and lights its other uses.
    EditorState.languageData.of(() => [{ wordChars: "%.@^#!$", commentTokens: { line } }]),
    opLinks(),
    // Mod-Enter is the page's key for Run.
    keymap.of([{ key: "Mod-Enter", run: () => true }]),
    finding(label),
  ];
}
