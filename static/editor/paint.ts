// Colours the lines near the viewport, and no others, by asking the page about each.

import type { Extension, Range } from "@codemirror/state";
import { Decoration, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { type Json, read } from "../wire/json";
import type { LinePaint } from "../wire/types";

export type Painter = (index: number, text: string) => Json<LinePaint>;

const MAX_REMEMBERED = 5000;
/** Past this indentation, a wrapped line would have no room left on a phone. */
const MAX_HANG = 16;

/** With `by: "text"`, equal lines look alike wherever they stand, so an edit repaints one line. */
export function paint(painter: Painter, by: "text" | "index"): Extension {
  const remembered = new Map<string | number, LinePaint>();

  function paintOf(index: number, text: string): LinePaint {
    const key = by === "text" ? text : index;
    const known = remembered.get(key) ?? read(painter(index, text));
    if (remembered.size > MAX_REMEMBERED) remembered.clear();
    remembered.set(key, known);
    return known;
  }

  function decorate({ state: { doc }, viewport }: EditorView) {
    const ranges: Range<Decoration>[] = [];
    const last = doc.lineAt(viewport.to).number;
    for (let number = doc.lineAt(viewport.from).number; number <= last; number++) {
      const line = doc.line(number);
      const { class: lineClass, tints } = paintOf(number - 1, line.text);
      const indent = Math.min(MAX_HANG, line.text.search(/[^ ]|$/));
      const attributes = { class: lineClass, style: `--indent: ${indent}` };
      ranges.push(Decoration.line({ attributes }).range(line.from));
      for (const { from, to, class: className } of tints) {
        ranges.push(Decoration.mark({ class: className }).range(line.from + from, line.from + to));
      }
    }
    return Decoration.set(ranges, true);
  }

  return ViewPlugin.define(
    (view) => ({
      decorations: decorate(view),
      update(update: ViewUpdate) {
        if (update.docChanged || update.viewportChanged) this.decorations = decorate(update.view);
      },
    }),
    { decorations: (plugin) => plugin.decorations },
  );
}
