// The index's lines and columns, both from 1, as CodeMirror's offsets and back.

import type { Text } from "@codemirror/state";

/** The nearest place that the text has. */
export function placeOf(doc: Text, lineNumber: number, column: number): number {
  const line = doc.line(Math.max(1, Math.min(lineNumber, doc.lines)));
  return line.from + Math.max(0, Math.min(column - 1, line.length));
}

export function columnOf(doc: Text, place: number): [line: number, column: number] {
  const line = doc.lineAt(place);
  return [line.number, place - line.from + 1];
}
