// For a text that is not in the index: a card on each name that is, and ways to the name's page.

import { type Extension, Prec, type Text } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap } from "@codemirror/view";
import { type Json, read } from "../wire/json";
import type { Names } from "../wire/types";

export interface Word {
  from: number;
  to: number;
  text: string;
  /** The rest of its line. */
  before: string;
  after: string;
}

export interface Name extends Word {
  /** The first part of the address of its page. */
  section: string;
  within?: string;
}

type FetchNames = () => Promise<Json<Names> | undefined>;
type Found = [card: HTMLElement, page: string] | undefined;
type LookUp = (section: string, name: string, within: string) => Promise<Found>;

export const HOVER_MS = 250;

let index: { lookUp: LookUp; names: FetchNames } | undefined;
let names: Promise<Names | undefined> | undefined;

export function connectIndex(lookUp: LookUp, names: FetchNames): void {
  index = { lookUp, names };
}

/** Nothing while the index is being built; a later call asks again. */
export async function knownNames(): Promise<Names | undefined> {
  names ??= index?.names().then((json) => (json ? read(json) : undefined));
  const known = await names;
  if (!known) names = undefined;
  return known;
}

/** By a click on a link, which the browser's pages follow without loading again. */
export function visit(href: string): void {
  const link = document.body.appendChild(Object.assign(document.createElement("a"), { href }));
  link.click();
  link.remove();
}

/** The match of a global pattern that touches a place. */
export function wordAround(doc: Text, place: number, pattern: RegExp): Word | undefined {
  const line = doc.lineAt(place);
  for (const { 0: text, index: start } of line.text.matchAll(pattern)) {
    const [from, to] = [line.from + start, line.from + start + text.length];
    if (from > place) break;
    if (to < place) continue;
    const [before, after] = [line.text.slice(0, start), line.text.slice(start + text.length)];
    return { from, to, text, before, after };
  }
  return undefined;
}

export function nameLinks(nameAt: (doc: Text, place: number) => Name | undefined): Extension {
  const lookUp = (name: Name) => index?.lookUp(name.section, name.text, name.within ?? "");

  function open(view: EditorView, place: number | null): boolean {
    const name = place === null ? undefined : nameAt(view.state.doc, place);
    if (!name) return false;
    void lookUp(name)?.then((found) => found && visit(found[1]));
    return true;
  }

  const cards = hoverTooltip(
    async (view, place) => {
      const name = nameAt(view.state.doc, place);
      const found = name && (await lookUp(name));
      if (!name || !found) return null;
      return { pos: name.from, end: name.to, create: () => ({ dom: found[0] }) };
    },
    { hoverTime: HOVER_MS, hideOnChange: true },
  );
  const mousedown = (event: MouseEvent, view: EditorView) =>
    event.button === 0 && (event.ctrlKey || event.metaKey) && open(view, view.posAtCoords(event));
  const run = (view: EditorView) => open(view, view.state.selection.main.head);
  return [
    cards,
    Prec.highest([
      EditorView.domEventHandlers({ mousedown }),
      keymap.of([{ key: "Alt-Enter", run }]),
    ]),
  ];
}
