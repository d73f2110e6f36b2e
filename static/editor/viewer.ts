// A read-only listing. CodeMirror keeps only the lines near the viewport in the document.

import { Compartment, EditorState, Text } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";
import { paint, type Painter } from "./paint";
import { reading } from "./reading";

export class Viewer {
  private readonly view: EditorView;
  private readonly wrapping = new Compartment();
  private wraps = false;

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

  private readOnly() {
    return [
      this.wrapping.of(this.wraps ? EditorView.lineWrapping : []),
      reading(this.label),
      EditorState.readOnly.of(true),
      // It keeps a caret, for the keyboard's sake, but a tap must not raise a phone's keyboard.
      EditorView.contentAttributes.of({ inputmode: "none" }),
    ];
  }
}
