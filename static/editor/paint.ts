// Colours the lines near the viewport, and no others, by asking the page about each.

import type { Extension, Range } from "@codemirror/state";
import { Decoration, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";

/** Takes a line's index and text; gives a `LinePaint` as JSON. */
export type Painter = (index: number, text: string) => string;

/** The line's own class, then marks with offsets in UTF-16 units. */
type LinePaint = [string, [from: number, to: number, className: string][]];

const MAX_REMEMBERED = 5000;
/** Past this indentation, a wrapped line would have no room left on a phone. */
const MAX_HANG = 16;

/** With `by: "text"`, equal lines look alike wherever they stand, so an edit repaints one line. */
export function paint(painter: Painter, by: "text" | "index"): Extension {
  const remembered = new Map<string | number, LinePaint>();

  function paintOf(index: number, text: string): LinePaint {
    const key = by === "text" ? text : index;
    const known = remembered.get(key) ?? (JSON.parse(painter(index, text)) as LinePaint);
    if (remembered.size > MAX_REMEMBERED) remembered.clear();
    remembered.set(key, known);
    return known;
  }

  function decorate({ state: { doc }, viewport }: EditorView) {
    const ranges: Range<Decoration>[] = [];
    const last = doc.lineAt(viewport.to).number;
    for (let number = doc.lineAt(viewport.from).number; number <= last; number++) {
      const line = doc.line(number);
      const [lineClass, marks] = paintOf(number - 1, line.text);
      const indent = Math.min(MAX_HANG, line.text.search(/[^ ]|$/));
      const attributes = { class: lineClass, style: `--indent: ${indent}` };
      ranges.push(Decoration.line({ attributes }).range(line.from));
      for (const [from, to, className] of marks) {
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
