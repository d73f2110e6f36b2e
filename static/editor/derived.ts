// A hover on an op gives the values of its derived attributes, which no text shows.

import type { Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { type Json, read } from "../wire/json";
import type { DerivedRow } from "../wire/types";
import { HOVER_MS, wordAround } from "./name-links";

export class DerivedAttributes {
  private rows: DerivedRow[] = [];

  readonly hover: Extension = hoverTooltip(
    ({ state: { doc } }, place) => {
      const [word, line] = [wordAround(doc, place, /[\w.]+/g), doc.lineAt(place)];
      const row = this.rows.find(({ row, op }) => row + 1 === line.number && op === word?.text);
      if (!word || !row) return null;
      return { pos: word.from, end: word.to, create: () => ({ dom: listOf(row) }) };
    },
    { hoverTime: HOVER_MS, hideOnChange: true },
  );

  set(json: Json<DerivedRow[]>): void {
    this.rows = read(json);
  }
}

function listOf({ attributes }: DerivedRow): HTMLElement {
  const card = Object.assign(document.createElement("div"), { className: "derived" });
  card.append("Derived attributes");
  for (const { name, value } of attributes) {
    card.appendChild(document.createElement("code")).textContent = `${name} = ${value}`;
  }
  return card;
}
