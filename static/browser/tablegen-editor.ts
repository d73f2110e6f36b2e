// The ODS playground's editor.

import {
  defaultKeymap,
  history,
  historyKeymap,
  indentWithTab,
  isolateHistory,
} from "@codemirror/commands";
import { lintKeymap } from "@codemirror/lint";
import { EditorState, type Text, Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import { finding } from "../editor/reading";
import { type Json, write } from "../wire/json";
import type { Deed } from "../wire/types";
import { CodeView, type Tell } from "./code-view";
import { type Name, nameLinks, wordAround } from "../editor/name-links";

/** Browsers refuse changes of the address that come as fast as keys repeat. */
const PAUSE_MS = 200;
/** Marks a change that the page made, and needs no telling of. */
const OPEN = "open";
/** Past this, the server refuses the text anyway. */
const MAX_COLOURED = 256 << 10;

/** By the name of its colour. A code block or a comment may span lines, so this reads them all. */
const TOKENS = {
  comment: /\/\/.*|\/\*[^]*?(?:\*\/|$)/,
  string: /"(?:[^"\\\n]|\\.)*"|\[\{[^]*?(?:\}\]|$)/,
  value: /\$\w+/,
  attribute: /(?<=\blet\s+)\w+|#(?:ifn?def|define|else|endif)\b/,
  keyword:
    /!\w+|\b(?:def(?:m|set|var)?|(?:multi)?class|let|in|include|foreach|if|then|else|assert)\b/,
  type: /\b(?:[A-Z]\w*|bits?|code|dag|int|list|string)\b/,
  number: /\b(?:\d\w*|true|false)\b/,
};
const TOKEN = new RegExp(
  Object.values(TOKENS)
    .map(({ source }) => `(${source})`)
    .join("|"),
  "g",
);
const MARKS = Object.keys(TOKENS).map((colour) => Decoration.mark({ class: `ir-${colour}` }));

function colour(doc: Text) {
  const marks = Array.from(doc.sliceString(0, MAX_COLOURED).matchAll(TOKEN), (match) => {
    const mark = MARKS[match.slice(1).findIndex((group) => group !== undefined)];
    return mark?.range(match.index, match.index + match[0].length) ?? [];
  });
  return Decoration.set(marks.flat());
}

function recordAt(doc: Text, place: number): Name | undefined {
  const word = wordAround(doc, place, /\$?\w+/g);
  return word && /^[A-Z]/.test(word.text) ? { ...word, section: "records" } : undefined;
}

export function editTableGen(label: string, tell: (deed: Json<Deed>) => void): CodeView {
  return new TableGenEditor(label, (deed) => tell(write(deed)));
}

class TableGenEditor extends CodeView {
  private timer?: number;
  private isFresh = true;

  constructor(label: string, tell: Tell) {
    const extensions = [
      finding(label),
      lineNumbers(),
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap, indentWithTab]),
      EditorState.languageData.of(() => [{ commentTokens: { line: "//" } }]),
      EditorView.decorations.compute(["doc"], ({ doc }) => colour(doc)),
      nameLinks(recordAt),
      EditorView.updateListener.of((update) => this.notice(update)),
      // On the way to a link or to the address bar.
      EditorView.domEventObservers({ blur: () => this.report() }),
    ];
    super("", extensions, tell);
  }

  /** Undo brings back the text that it replaces. */
  override setText(text: string): void {
    this.forget();
    const { doc } = this.view.state;
    if (this.isFresh) super.setText(text);
    else if (text !== doc.toString()) {
      this.view.dispatch({
        changes: { from: 0, to: doc.length, insert: text },
        selection: { anchor: 0 },
        annotations: [isolateHistory.of("full"), Transaction.userEvent.of(OPEN)],
        scrollIntoView: true,
      });
    }
    this.isFresh = false;
  }

  override destroy(): void {
    this.forget();
    super.destroy();
  }

  private notice({ docChanged, transactions }: ViewUpdate): void {
    const has = (event: string) => transactions.some((change) => change.isUserEvent(event));
    if (has(OPEN) || !(docChanged || has("select"))) return;
    if (docChanged) this.tell({ edit: this.view.state.doc.toString() });
    window.clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.report(), PAUSE_MS);
  }

  private report(): void {
    if (this.timer === undefined) return;
    this.tellPlace("choose", this.view.state.selection.main.head);
    this.forget();
  }

  private forget(): void {
    window.clearTimeout(this.timer);
    this.timer = undefined;
  }
}
