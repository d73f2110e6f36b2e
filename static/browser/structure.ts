// A file's folds, its `#ifdef` sections, and the lines that its address names.

import { codeFolding, foldGutter, foldKeymap, foldService } from "@codemirror/language";
import { type Extension, type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import type { Structure } from "../wire/types";

export const setAnchor = StateEffect.define<[first: number, last: number]>();
export const anchor = StateField.define<[first: number, last: number]>({
  create: () => [0, 0],
  update: (lines, { effects }) => effects.find((effect) => effect.is(setAnchor))?.value ?? lines,
});

export function structure({ folds, sections }: Structure): Extension {
  const ends = new Map([...folds, ...sections.map(({ line, end }) => [line, end] as const)]);
  const foldable = foldService.of(({ doc }, start) => {
    const first = doc.lineAt(start);
    const end = Math.min(ends.get(first.number) ?? 0, doc.lines);
    if (end <= first.number) return null;
    // The closing brace stays in sight: `class EmptyOp {…};`
    const last = doc.line(end);
    const closer = last.text.search(/(?<=^\s*)(\}|#\s*endif)/);
    return { from: first.to, to: closer < 0 ? last.to : last.from + closer };
  });

  function tintLines({ state, viewportLineBlocks }: EditorView) {
    const [first, last] = state.field(anchor);
    const marks: Range<Decoration>[] = [];
    for (const { from } of viewportLineBlocks) {
      const { number } = state.doc.lineAt(from);
      const around = sections.filter(({ line, end }) => line <= number && number <= end);
      const classes = [
        first <= number && number <= last && "anchored",
        around.length > 0 && "in-section",
        around.some(({ line, end }) => number === line || number === end) && "section-edge",
      ].filter(Boolean);
      if (classes.length > 0) marks.push(Decoration.line({ class: classes.join(" ") }).range(from));
    }
    return Decoration.set(marks);
  }

  return [
    anchor,
    foldable,
    codeFolding(),
    foldGutter({ openText: "▾", closedText: "▸" }),
    keymap.of(foldKeymap),
    EditorView.decorations.of(tintLines),
  ];
}
