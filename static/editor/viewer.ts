// A read-only listing. CodeMirror keeps only the lines near the viewport in the document.

import { Compartment, EditorState, Text } from "@codemirror/state";
import { Decoration, EditorView, lineNumbers } from "@codemirror/view";
import { paint, type Painter } from "./paint";
import { reading } from "./reading";

export class Viewer {
  private readonly view: EditorView;
  private readonly wrapping = new Compartment();
  private readonly following = new Compartment();
  private wraps = false;
  private followed = "";

  constructor(
    parent: HTMLElement,
    private readonly label: string,
  ) {
    this.view = new EditorView({ parent, extensions: this.readOnly() });
  }

  /** `gutter` gives the label of a line, by its index. */
  show(text: string, painter: Painter, gutter: (index: number) => string, keepPlace: boolean) {
    const { scrollTop, scrollLeft } = this.view.scrollDOM;
    const top = this.view.state.doc.lineAt(this.view.lineBlockAtHeight(scrollTop).from).number;
    const doc = Text.of(text.replace(/\n$/, "").split("\n"));
    const extensions = [
      this.readOnly(),
      lineNumbers({ formatNumber: (number) => gutter(number - 1) }),
      paint(painter, "index"),
    ];
    this.view.setState(EditorState.create({ doc, extensions }));
    if (this.markFollowed(!keepPlace) && !keepPlace) return;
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

  /** From now on, a listing opens at its first line with this text. */
  follow(text: string): void {
    this.followed = text;
    this.markFollowed(true);
  }

  private markFollowed(scroll: boolean): boolean {
    const { doc } = this.view.state;
    const at = this.followed ? doc.toString().indexOf(this.followed) : -1;
    const starts = at < 0 ? [] : [doc.lineAt(at).from];
    const marks = starts.map((from) => Decoration.line({ class: "followed" }).range(from));
    const effects = [this.following.reconfigure(EditorView.decorations.of(Decoration.set(marks)))];
    if (scroll) effects.push(...starts.map((at) => EditorView.scrollIntoView(at, { y: "center" })));
    this.view.dispatch({ effects });
    return at >= 0;
  }

  private readOnly() {
    return [
      this.following.of([]),
      this.wrapping.of(this.wraps ? EditorView.lineWrapping : []),
      reading(this.label),
      EditorState.readOnly.of(true),
      // It keeps a caret, for the keyboard's sake, but a tap must not raise a phone's keyboard.
      EditorView.contentAttributes.of({ inputmode: "none" }),
    ];
  }
}
