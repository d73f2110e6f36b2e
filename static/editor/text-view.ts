// A read-only listing. CodeMirror keeps only the lines near the viewport in the document.

import { Compartment, EditorState, Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import type { Json } from "../wire/json";
import type { DerivedRow, FoldedRows, Heat, Lit, NoteRow } from "../wire/types";
import { DerivedAttributes } from "./derived";
import { folds, setFolds } from "./folds";
import { heat, setHeat } from "./heat";
import { light, lights, reveal } from "./lights";
import { paint, type Painter } from "./paint";
import { reading } from "./reading";
import { type Picker, review } from "./review";

/** Takes a line's index and text, and an offset in it in UTF-16 units unless all of it is meant. */
type Chooser = (index: number, text: string, offset?: number) => void;

export class TextView {
  private readonly view: EditorView;
  private readonly derived = new DerivedAttributes();
  private readonly wrapping = new Compartment();
  private wraps = false;
  private isReviewed = false;
  private chooser?: Chooser;

  constructor(
    parent: HTMLElement,
    private readonly label: string,
  ) {
    this.view = new EditorView({ parent, extensions: this.readOnly() });
    this.passArrowsOn(parent);
  }

  /** `gutter` gives the label of a line, by its index. */
  show(text: string, painter: Painter, gutter: (index: number) => string, keepPlace: boolean) {
    const { scrollTop, scrollLeft } = this.view.scrollDOM;
    const top = this.view.state.doc.lineAt(this.view.lineBlockAtHeight(scrollTop).from).number;
    const doc = Text.of(text.replace(/\n$/, "").split("\n"));
    const extensions = [
      this.readOnly(),
      lineNumbers({
        formatNumber: (number) => gutter(number - 1),
        domEventHandlers: { click: (_, line) => !this.isReviewed && this.choose(line.from, false) },
      }),
      paint(painter, "index"),
    ];
    this.view.setState(EditorState.create({ doc, extensions }));
    if (keepPlace && top > 1) {
      const { from } = doc.line(Math.min(top, doc.lines));
      this.view.dispatch({ effects: EditorView.scrollIntoView(from, { y: "start", yMargin: 0 }) });
    } else {
      this.view.scrollDOM.scrollTo(keepPlace ? scrollLeft : 0, 0);
    }
  }

  wrap(on: boolean): void {
    this.wraps = on;
    this.view.dispatch({ effects: this.wrapping.reconfigure(on ? EditorView.lineWrapping : []) });
  }

  light(json: Json<Lit[]>): void {
    light(this.view, json);
  }

  heat(json: Json<Heat[]>): void {
    setHeat(this.view, json);
  }

  /** Through the changes that follow. CodeMirror by itself keeps it only through one. */
  keepPlace(): void {
    this.view.dispatch({ effects: this.view.scrollSnapshot() });
  }

  fold(json: Json<FoldedRows[]>): void {
    setFolds(this.view, json);
  }

  derive(json: Json<DerivedRow[]>): void {
    this.derived.set(json);
  }

  reveal(index: number, fresh: boolean): void {
    reveal(this.view, index, fresh);
  }

  /** For each text that it shows. Enter, and a click on a number, then go to `pick`. */
  review(notes: Json<NoteRow[]>, pick: Picker): void {
    this.isReviewed = true;
    review(this.view, notes, pick);
  }

  /** Called for a plain click, Enter, and Shift+Alt+Enter. */
  onChoose(chooser: Chooser): void {
    this.chooser = chooser;
  }

  /** From now on, each of the two scrolls the other. */
  scrollWith(other: TextView): void {
    const [ours, theirs] = [this.view.scrollDOM, other.view.scrollDOM];
    let echo: HTMLElement | undefined;
    const lead = (from: HTMLElement, to: HTMLElement) => () => {
      if (echo === from) return void (echo = undefined);
      const { scrollLeft, scrollTop } = to;
      to.scrollTo(from.scrollLeft, from.scrollTop);
      if (to.scrollLeft !== scrollLeft || to.scrollTop !== scrollTop) echo = to;
    };
    ours.addEventListener("scroll", lead(ours, theirs));
    theirs.addEventListener("scroll", lead(theirs, ours));
  }

  close(): void {
    this.view.destroy();
  }

  /** The arrows move the caret for one who came by the keyboard. After a click they are the page's. */
  private passArrowsOn(parent: HTMLElement): void {
    const { dom, contentDOM } = this.view;
    let wasClicked = false;
    dom.addEventListener("click", () => (wasClicked = true));
    contentDOM.addEventListener("blur", () => (wasClicked = false));
    const pass = (event: KeyboardEvent) => {
      if (/^(Home|End|Enter|Page)/.test(event.key)) wasClicked = false;
      const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
      if (!wasClicked || !isPlain || !event.key.startsWith("Arrow") || event.target !== contentDOM)
        return;
      const copy = new KeyboardEvent("keydown", {
        key: event.key,
        bubbles: true,
        cancelable: true,
      });
      if (!parent.dispatchEvent(copy)) {
        event.preventDefault();
        event.stopPropagation();
      }
    };
    dom.addEventListener("keydown", pass, { capture: true });
  }

  private choose(position: number, exactly = true): boolean {
    const { number, text, from } = this.view.state.doc.lineAt(position);
    this.chooser?.(number - 1, text, exactly ? position - from : undefined);
    return this.chooser !== undefined;
  }

  private readOnly() {
    const click = (event: MouseEvent, view: EditorView) => {
      const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
      // After a tap, the caret has not yet moved.
      if (isPlain && view.state.selection.main.empty) this.choose(view.posAtCoords(event, false));
    };
    const press = ({ state }: EditorView) => this.choose(state.selection.main.head);
    return [
      lights,
      heat,
      folds,
      this.derived.hover,
      this.wrapping.of(this.wraps ? EditorView.lineWrapping : []),
      keymap.of(["Enter", "Shift-Alt-Enter"].map((key) => ({ key, run: press }))),
      EditorView.domEventHandlers({ click }),
      reading(this.label),
      EditorState.readOnly.of(true),
      // It keeps a caret, for the keyboard's sake, but a tap must not raise a phone's keyboard.
      EditorView.contentAttributes.of({ inputmode: "none" }),
    ];
  }
}
