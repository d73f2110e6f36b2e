// A file's folds, its `#ifdef` sections, and the lines that its address names.

import { codeFolding, foldEffect, foldGutter, foldKeymap, foldService } from "@codemirror/language";
import {
  type Extension,
  type Line,
  type Range,
  StateEffect,
  StateField,
  type Text,
} from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import type { Structure } from "../wire/types";

export const setAnchor = StateEffect.define<[first: number, last: number]>();
export const anchor = StateField.define<[first: number, last: number]>({
  create: () => [0, 0],
  update: (lines, { effects }) => effects.find((effect) => effect.is(setAnchor))?.value ?? lines,
});

export function structure({ folds, sections }: Structure): Extension {
  const ends = new Map([...folds, ...sections.map(({ line, end }) => [line, end] as const)]);
  function foldAt(doc: Text, first: Line) {
    const end = Math.min(ends.get(first.number) ?? 0, doc.lines);
    if (end <= first.number) return null;
    // The closing brace stays in sight: `class EmptyOp {…};`
    const last = doc.line(end);
    const closer = last.text.search(/(?<=^\s*)(\}|#\s*endif)/);
    return { from: first.to, to: closer < 0 ? last.to : last.from + closer };
  }

  /** CodeMirror's own command would fold a header's one `#ifdef`, and so hide every class. */
  function foldClasses(view: EditorView): boolean {
    const { doc } = view.state;
    const effects = [];
    let folded = 0;
    for (const [line, end] of folds) {
      const range = line > folded && line <= doc.lines && foldAt(doc, doc.line(line));
      if (range) effects.push(foldEffect.of(range));
      folded = Math.max(folded, end);
    }
    view.dispatch({ effects });
    return true;
  }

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
    foldService.of(({ doc }, start) => foldAt(doc, doc.lineAt(start))),
    codeFolding(),
    foldGutter({ openText: "▾", closedText: "▸" }),
    keymap.of([{ key: "Ctrl-Alt-[", run: foldClasses }, ...foldKeymap]),
    EditorView.decorations.of(tintLines),
  ];
}
