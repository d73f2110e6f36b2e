// A gutter with each line's share of a run's time.

import { RangeSet, StateEffect, StateField } from "@codemirror/state";
import { type EditorView, GutterMarker, gutter } from "@codemirror/view";
import { type Json, read } from "../wire/json";
import type { Heat } from "../wire/types";

/** Below this a share would read as 0.0%. */
const LEAST = 0.0005;

class Share extends GutterMarker {
  constructor(
    private readonly share: number,
    private readonly most: number,
  ) {
    super();
  }

  override toDOM(): Node {
    const label = document.createElement("span");
    label.textContent = `${(100 * this.share).toFixed(1)}%`;
    label.style.setProperty("--share", `${(100 * this.share) / this.most}%`);
    return label;
  }
}

const reheat = StateEffect.define<RangeSet<GutterMarker>>();

export const heat = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty as RangeSet<GutterMarker>,
  update: (shares, change) =>
    change.effects.find((effect) => effect.is(reheat))?.value ?? shares.map(change.changes),
  provide: (field) => gutter({ class: "heat", markers: (view) => view.state.field(field) }),
});

export function setHeat(view: EditorView, json: Json<Heat[]>): void {
  const { doc } = view.state;
  const rows = read(json).filter(({ row, share }) => row < doc.lines && share >= LEAST);
  if (rows.length === 0 && view.state.field(heat).size === 0) return;
  const most = Math.max(...rows.map(({ share }) => share));
  const ranges = rows.map(({ row, share }) => new Share(share, most).range(doc.line(row + 1).from));
  view.dispatch({ effects: reheat.of(RangeSet.of(ranges, true)) });
}
