// The source editor.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Extension, type Text } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
  type ViewUpdate,
} from "@codemirror/view";
import { type Json, read } from "../wire/json";
import type { DerivedRow, Heat, Lit, Underline } from "../wire/types";
import { checks, setChecks } from "./checks";
import { DerivedAttributes } from "./derived";
import { heat, setHeat } from "./heat";
import { light, lights, reveal } from "./lights";
import { completion } from "./links";
import { paint, type Painter } from "./paint";
import { nonce, reading } from "./reading";

export class Editor {
  private readonly view: EditorView;
  private readonly derived = new DerivedAttributes();
  private readonly extensions: Extension;
  private readonly slot = new Compartment();
  private language = nonce();

  /** `onEdit` also learns whether a paste replaced the whole text. `onChoose` takes a line. */
  constructor(
    parent: HTMLElement,
    onEdit: (text: string, whole: boolean) => void,
    onChoose: (line: number) => void,
  ) {
    const choose = ({ state }: EditorView, position = state.selection.main.head) => {
      onChoose(state.doc.lineAt(position).number);
      return true;
    };
    this.extensions = [
      lights,
      heat,
      checks,
      this.derived.hover,
      lineNumbers({ domEventHandlers: { click: (view, line) => choose(view, line.from) } }),
      keymap.of([{ key: "Shift-Alt-Enter", run: (view) => choose(view) }]),
      highlightActiveLineGutter(),
      history(),
      completion(),
      keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap, indentWithTab]),
      // The page opens a dropped file; CodeMirror would insert it at the pointer.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) onEdit(update.state.doc.toString(), isWholePaste(update));
      }),
    ];
    this.view = new EditorView({ parent, state: this.stateOf("") });
  }

  /** `comment` starts a comment in that language. */
  readAs(label: string, painter: Painter, comment: string): void {
    this.language = [reading(label, comment), paint(painter, "text")];
    this.view.dispatch({ effects: this.slot.reconfigure(this.language) });
  }

  /** Starts afresh with another text. The way back from that is the browser's Back. */
  open(text: string): void {
    this.view.setState(this.stateOf(text));
    this.view.scrollDOM.scrollTo(0, 0);
  }

  underline(json: Json<Underline[]>): void {
    const { state } = this.view;
    const diagnostics = read(json).map(({ severity, message, line, column }): Diagnostic => ({
      ...wordAt(state.doc, line, column),
      severity: severity === "note" ? "info" : severity,
      message,
    }));
    this.view.dispatch(setDiagnostics(state, diagnostics));
  }

  markChecks(json: Json<Underline[]>): void {
    setChecks(this.view, json);
  }

  light(json: Json<Lit[]>): void {
    light(this.view, json);
  }

  heat(json: Json<Heat[]>): void {
    setHeat(this.view, json);
  }

  derive(json: Json<DerivedRow[]>): void {
    this.derived.set(json);
  }

  reveal(index: number): void {
    reveal(this.view, index, false);
  }

  goTo(line: number, column: number): void {
    const anchor = wordAt(this.view.state.doc, line, column).from;
    const effects = EditorView.scrollIntoView(anchor, { y: "center" });
    this.view.dispatch({ selection: { anchor }, effects });
    this.view.focus();
  }

  close(): void {
    this.view.destroy();
  }

  private stateOf(doc: string): EditorState {
    return EditorState.create({ doc, extensions: [this.slot.of(this.language), this.extensions] });
  }
}

function isWholePaste(update: ViewUpdate): boolean {
  let replaced = 0;
  update.changes.iterChangedRanges((from, to) => (replaced += to - from));
  const pasted = update.transactions.some((change) => change.isUserEvent("input.paste"));
  return pasted && replaced === update.startState.doc.length;
}

/** The server counts a column in characters, from 1; CodeMirror counts UTF-16 units. */
function wordAt(doc: Text, lineNumber: number, column: number): { from: number; to: number } {
  const line = doc.line(Math.max(1, Math.min(lineNumber, doc.lines)));
  const before = Array.from(line.text).slice(0, Math.max(0, column - 1));
  const start = before.join("").length;
  const word = /^("[^"]*"|[%@^#!]?[\w.$]+|.?)/u.exec(line.text.slice(start))?.[0] ?? "";
  // An error at the end of a line, such as a missing type, marks the last character.
  const from = line.from + (word ? start : Math.max(0, start - 1));
  return { from, to: line.from + start + word.length };
}
