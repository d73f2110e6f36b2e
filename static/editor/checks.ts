// A gutter with the verdict on each check of a test.

import { RangeSet, StateEffect, StateField } from "@codemirror/state";
import { type EditorView, GutterMarker, gutter } from "@codemirror/view";
import { type Json, read } from "../wire/json";
import type { Underline } from "../wire/types";

class Verdict extends GutterMarker {
  constructor(private readonly check: Underline) {
    super();
  }

  override toDOM(): Node {
    const mark = document.createElement("span");
    const hasFailed = this.check.severity === "error";
    mark.className = hasFailed ? "fault" : "good";
    mark.textContent = hasFailed ? "✕" : "✓";
    mark.title = this.check.message;
    return mark;
  }
}

const remark = StateEffect.define<RangeSet<GutterMarker>>();

export const checks = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty as RangeSet<GutterMarker>,
  update: (marks, change) =>
    change.effects.find((effect) => effect.is(remark))?.value ?? marks.map(change.changes),
  provide: (field) => gutter({ class: "checks", markers: (view) => view.state.field(field) }),
});

export function setChecks(view: EditorView, json: Json<Underline[]>): void {
  const { doc } = view.state;
  const within = read(json).filter(({ line }) => line >= 1 && line <= doc.lines);
  const ranges = within.map((check) => new Verdict(check).range(doc.line(check.line).from));
  view.dispatch({ effects: remark.of(RangeSet.of(ranges, true)) });
}
