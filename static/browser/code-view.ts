// What a file's view and the TableGen editor share: scrolling to a place, and lighting words.

import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { type Json, read } from "../wire/json";
import type { Deed, Mark, Underline } from "../wire/types";
import { columnOf, placeOf } from "./places";

export type Tell = (deed: Deed) => void;

/** The share of the height that stays above a line that is scrolled to. */
const LEAD = 0.2;

const setLights = StateEffect.define<DecorationSet>();
const lights = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, change) =>
    change.effects.find((effect) => effect.is(setLights))?.value ?? marks.map(change.changes),
  // Outside the colours, so that a lit word is one element.
  provide: (field) => EditorView.outerDecorations.from(field),
});

export class CodeView {
  protected readonly view: EditorView;
  private readonly extensions: Extension;
  /** Until the view has been laid out, it cannot tell what is in sight. */
  private settled = false;

  constructor(
    doc: string,
    extensions: Extension,
    protected readonly tell: Tell,
  ) {
    const moves = EditorView.updateListener.of((update) => {
      if (update.selectionSet || update.geometryChanged) this.reportPosition();
    });
    const scrolls = EditorView.domEventObservers({ scroll: () => this.reportPosition() });
    this.extensions = [extensions, lights, moves, scrolls];
    this.view = new EditorView({ doc, extensions: this.extensions });
  }

  attach(parent: HTMLElement): void {
    parent.append(this.view.dom);
    requestAnimationFrame(() => (this.settled = true));
  }

  destroy(): void {
    this.view.destroy();
  }

  focus(): void {
    this.view.focus();
  }

  /** Starts afresh, unless this is the text already. */
  setText(doc: string): void {
    if (doc === this.view.state.doc.toString()) return;
    this.view.setState(EditorState.create({ doc, extensions: this.extensions }));
  }

  /** Column 0 is the line as a whole. A caret inside a fold opens it. */
  reveal(line: number, column: number): void {
    const { doc } = this.view.state;
    const start = placeOf(doc, line, 1);
    const anchor = placeOf(doc, line, column || doc.lineAt(start).text.search(/\S|$/) + 1);
    const yMargin = LEAD * (this.view.scrollDOM.clientHeight || window.innerHeight);
    this.view.dispatch({ selection: { anchor }, userEvent: "reveal" });
    const y = this.settled && this.isInSight(anchor) ? "nearest" : "start";
    const scroll = { y, yMargin: y === "start" ? yMargin : 5, xMargin: 200 } as const;
    this.view.dispatch({ effects: EditorView.scrollIntoView(anchor, scroll) });
  }

  scrollTo(topLine: number): void {
    const place = placeOf(this.view.state.doc, Math.floor(topLine), 1);
    const yMargin = -(topLine % 1) * this.view.defaultLineHeight;
    this.view.dispatch({ effects: EditorView.scrollIntoView(place, { y: "start", yMargin }) });
  }

  light(litJson: Json<Mark[]>, pairedJson: Json<Mark[]>): void {
    const { doc } = this.view.state;
    const marked = (json: Json<Mark[]>, className: string) =>
      read(json).flatMap(({ line, column, length }) => {
        const [from, to] = [placeOf(doc, line, column), placeOf(doc, line, column + length)];
        return from < to ? [Decoration.mark({ class: className }).range(from, to)] : [];
      });
    const lit = marked(litJson, "lit");
    const taken = new Set(lit.map((mark) => mark.from));
    const paired = marked(pairedJson, "pairable").filter(
      ({ from }) => !taken.has(from) && taken.add(from),
    );
    this.view.dispatch({ effects: setLights.of(Decoration.set([...lit, ...paired], true)) });
  }

  underline(json: Json<Underline[]>): void {
    const { state } = this.view;
    const diagnostics = read(json).map((problem): Diagnostic => {
      const from = placeOf(state.doc, problem.line, problem.column);
      const rest = state.sliceDoc(from, state.doc.lineAt(from).to);
      const to = from + (/^("[^"]*"|[$!]?\w+|.?)/u.exec(rest)?.[0].length ?? 0);
      const severity = problem.severity === "note" ? "info" : problem.severity;
      return { from, to, severity, message: problem.message };
    });
    this.view.dispatch(setDiagnostics(state, diagnostics));
  }

  protected tellPlace(deed: "choose" | "uses", place: number): true {
    const at = columnOf(this.view.state.doc, place);
    this.tell(deed === "choose" ? { choose: at } : { uses: at });
    return true;
  }

  private isInSight(place: number): boolean {
    const { top, bottom } = this.view.lineBlockAt(place);
    const { scrollTop, clientHeight } = this.view.scrollDOM;
    return top >= scrollTop && bottom <= scrollTop + clientHeight * (1 - LEAD / 2);
  }

  /** The line being read is the caret's while that is in sight, and else one near the top. */
  private reportPosition(): void {
    const { view } = this;
    const { scrollTop, clientHeight } = view.scrollDOM;
    if (clientHeight === 0) return;
    const number = (place: number) => view.state.doc.lineAt(place).number;
    const height = Math.max(0, scrollTop - view.documentPadding.top);
    const top = view.lineBlockAtHeight(height);
    const caret = view.state.selection.main.head;
    const read = this.isInSight(caret)
      ? caret
      : view.lineBlockAtHeight(height + LEAD * clientHeight).from;
    const part = Math.min(0.99, (height - top.top) / (top.height || 1));
    this.tell({ scroll: [number(top.from) + part, number(read)] });
  }
}
