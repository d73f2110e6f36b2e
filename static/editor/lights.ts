// Lines and words that the page has lit, and the way to them.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { type Json, read } from "../wire/json";
import type { Lit } from "../wire/types";
import { unfold } from "./folds";

const relight = StateEffect.define<DecorationSet>();

export const lights = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (lit, change) =>
    change.effects.find((effect) => effect.is(relight))?.value ?? lit.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function light(view: EditorView, json: Json<Lit[]>): void {
  const { doc } = view.state;
  const within = read(json).filter(({ row }) => row < doc.lines);
  const ranges = within.map(({ row, class: className, part }) => {
    const { from } = doc.line(row + 1);
    if (!part) return Decoration.line({ class: className }).range(from);
    return Decoration.mark({ class: className }).range(from + part[0], from + part[1]);
  });
  view.dispatch({ effects: relight.of(Decoration.set(ranges, true)) });
  unfold(
    view,
    within.map(({ row }) => doc.line(row + 1).to),
  );
}

/** A line that is in sight stays where it is, unless the text is `fresh`. */
export function reveal(view: EditorView, index: number, fresh: boolean): void {
  const { from } = view.state.doc.line(Math.min(index + 1, view.state.doc.lines));
  const { top, bottom } = view.lineBlockAt(from);
  const { scrollTop, clientHeight } = view.scrollDOM;
  if (!fresh && bottom > scrollTop && top < scrollTop + clientHeight - 12) return;
  const effects = EditorView.scrollIntoView(from, { y: "center" });
  view.dispatch({ effects, ...(view.state.readOnly && { selection: { anchor: from } }) });
}
