// A file's colours and links, which are fetched for the lines near the viewport.

import { type Range, StateEffect } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  type EditorView,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";
import { type Json, read } from "../wire/json";
import type { Lines } from "../wire/types";

/** Gives nothing if the request failed. */
export type FetchLines = (first: number, last: number) => Promise<Json<Lines> | undefined>;

const CHUNK_LINES = 250;
/** So many lines above and below are fetched before they are needed. */
const AHEAD = 150;
/** Dragging the scroll bar passes hundreds of chunks, and must not fetch them all. */
const MAX_REQUESTS = 3;

const arrived = StateEffect.define();
const chunkOf = (line: number) => Math.floor((line - 1) / CHUNK_LINES);

export class Spans {
  decorations: DecorationSet = Decoration.none;
  private readonly chunks = new Map<number, Lines>();
  private readonly requests = new Set<number>();
  private destroyed = false;

  constructor(
    private readonly view: EditorView,
    private readonly fetchLines: FetchLines,
  ) {
    // By then the view has been told where to scroll.
    requestAnimationFrame(() => setTimeout(() => this.request()));
  }

  update(update: ViewUpdate): void {
    const hasNews = update.transactions.some(({ effects }) => effects.some((it) => it.is(arrived)));
    if (!hasNews && !update.viewportChanged) return;
    this.decorations = this.decorate();
    this.request();
  }

  destroy(): void {
    this.destroyed = true;
  }

  /** The link that touches a place. */
  linkAt(place: number): { from: number; to: number; page: string } | undefined {
    let link;
    this.decorations.between(place, place, (from, to, mark) => {
      const page = (mark.spec as { attributes?: { href: string } }).attributes?.href;
      if (page) link = { from, to, page };
    });
    return link;
  }

  /** The first and last line of each stretch that is not folded away. */
  private stretches(): [number, number][] {
    const { doc } = this.view.state;
    const number = (place: number) => doc.lineAt(place).number;
    return this.view.visibleRanges.map(({ from, to }) => [number(from), number(to)]);
  }

  private request(): void {
    const { lines } = this.view.state.doc;
    const wanted = [0, AHEAD].flatMap((margin) =>
      this.stretches().flatMap(([first, last]) => {
        const from = chunkOf(Math.max(1, first - margin));
        const length = chunkOf(Math.min(lines, last + margin)) - from + 1;
        return Array.from({ length }, (_, index) => from + index);
      }),
    );
    for (const chunk of wanted) {
      if (this.destroyed || this.requests.size >= MAX_REQUESTS) return;
      if (!this.chunks.has(chunk) && !this.requests.has(chunk)) void this.fetch(chunk);
    }
  }

  private async fetch(chunk: number): Promise<void> {
    this.requests.add(chunk);
    const last = Math.min((chunk + 1) * CHUNK_LINES, this.view.state.doc.lines);
    const json = await this.fetchLines(chunk * CHUNK_LINES + 1, last);
    this.requests.delete(chunk);
    // After a failure the lines stay plain, until the next scroll tries again.
    if (!json || this.destroyed) return;
    this.chunks.set(chunk, read(json));
    this.view.dispatch({ effects: arrived.of(null) });
  }

  private decorate(): DecorationSet {
    const marks: Range<Decoration>[] = [];
    let done = 0;
    for (const [first, last] of this.stretches()) {
      for (let number = Math.max(first, done + 1); number <= last; number++) {
        const chunk = this.chunks.get(chunkOf(number));
        const line = this.view.state.doc.line(number);
        for (const [from, to, colour, target] of chunk?.lines[number - chunk.from]?.spans ?? []) {
          if (from >= to || to > line.length) continue;
          const href = target === null ? undefined : chunk?.targets[target];
          // The caret reaches a link. As tab stops, thousands of them would trap the keyboard.
          const attributes = href && { href, tabindex: "-1", draggable: "false" };
          const link = attributes && { tagName: "a", attributes };
          const mark = Decoration.mark({ class: `ir-${colour}`, ...link });
          marks.push(mark.range(line.from + from, line.from + to));
        }
      }
      done = last;
    }
    return Decoration.set(marks, true);
  }
}

export function spans(fetchLines: FetchLines): ViewPlugin<Spans> {
  return ViewPlugin.define((view) => new Spans(view, fetchLines), {
    decorations: (plugin) => plugin.decorations,
  });
}
