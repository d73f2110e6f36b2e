// Rows that stand folded behind a button, until that is pressed or one of them is needed.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { type Json, read } from "../wire/json";
import type { FoldedRows } from "../wire/types";

const refold = StateEffect.define<DecorationSet>();

export const folds = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (folded, change) => change.effects.find((effect) => effect.is(refold))?.value ?? folded,
  provide: (field) => EditorView.decorations.from(field),
});

class Unfolder extends WidgetType {
  constructor(private readonly label: string) {
    super();
  }

  override toDOM(view: EditorView): HTMLElement {
    const button = document.createElement("button");
    button.className = "quiet folded";
    button.textContent = `⋯ ${this.label}`;
    button.onclick = () => {
      unfold(view, [view.posAtDOM(button)]);
    };
    return button;
  }
}

export function setFolds(view: EditorView, json: Json<FoldedRows[]>): void {
  const { doc } = view.state;
  const within = read(json).filter(({ last }) => last < doc.lines);
  const ranges = within.map(({ first, last, label }) => {
    const { from, text } = doc.line(first + 1);
    const fold = Decoration.replace({ widget: new Unfolder(label) });
    return fold.range(from + text.length - text.trimStart().length, doc.line(last + 1).to);
  });
  view.dispatch({ effects: refold.of(Decoration.set(ranges, true)) });
}

/** Opens the folds that hold any of these places. */
export function unfold(view: EditorView, places: number[]): void {
  const folded = view.state.field(folds, false);
  if (!folded?.size) return;
  const filter = (from: number, to: number) => !places.some((at) => from <= at && at <= to);
  view.dispatch({ effects: refold.of(folded.update({ filter })) });
}
