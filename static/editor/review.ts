// What a review adds to a viewer: notes under their lines, and choosing a range.

import { Prec, StateEffect } from "@codemirror/state";
import { Decoration, EditorView, WidgetType, keymap, lineNumbers } from "@codemirror/view";
import { type Json, read } from "../wire/json";
import type { NoteRow } from "../wire/types";

/** Takes the indices of two rows. A tap has no Shift to hold. */
export type Picker = (from: number, to: number, extend: boolean, isTap: boolean) => void;

class NoteWidget extends WidgetType {
  constructor(
    private readonly line: number,
    private readonly text: string,
  ) {
    super();
  }

  toDOM(): HTMLElement {
    const frame = document.createElement("div");
    const note = frame.appendChild(document.createElement("div"));
    frame.className = "pinned";
    note.setAttribute("role", "note");
    note.appendChild(document.createElement("b")).textContent = `Note on line ${this.line}`;
    note.appendChild(document.createElement("p")).textContent = this.text;
    return frame;
  }
}

export function review(view: EditorView, json: Json<NoteRow[]>, pick: Picker): void {
  const { doc } = view.state;
  const index = (position: number) => doc.lineAt(position).number - 1;
  const notes = read(json).map(({ row, line, text }) => {
    const { to } = doc.line(Math.min(row + 1, doc.lines));
    return Decoration.widget({ widget: new NoteWidget(line, text), block: true, side: 1 }).range(
      to,
    );
  });
  const enter = (extend: boolean) => () => {
    const { anchor, head } = view.state.selection.main;
    pick(index(anchor), index(head), extend, false);
    return true;
  };
  const extensions = [
    EditorView.decorations.of(Decoration.set(notes, true)),
    Prec.high(keymap.of([{ key: "Enter", run: enter(false), shift: enter(true) }])),
    lineNumbers({
      domEventHandlers: {
        // Or a shift-click would select the text in between as well.
        mousedown: () => true,
        click(_, { from }, event) {
          const isTap = matchMedia("(pointer: coarse)").matches;
          pick(index(from), index(from), (event as MouseEvent).shiftKey, isTap);
          return true;
        },
      },
    }),
  ];
  view.dispatch({ effects: StateEffect.appendConfig.of(extensions) });
}
