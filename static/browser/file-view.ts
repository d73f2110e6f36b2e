// A file to read. CodeMirror holds all of its text, and draws the lines near the viewport.

import { Compartment, EditorState, Prec, StateEffect, StateField } from "@codemirror/state";
import {
  type BlockInfo,
  drawSelection,
  EditorView,
  hoverTooltip,
  keymap,
  lineNumbers,
  showTooltip,
  type Tooltip,
  type ViewPlugin,
} from "@codemirror/view";
import { finding } from "../editor/reading";
import { type Json, read, write } from "../wire/json";
import type { Deed, Structure } from "../wire/types";
import { CodeView, type Tell } from "./code-view";
import { HOVER_MS, visit } from "../editor/name-links";
import { columnOf } from "./places";
import { type FetchLines, type Spans, spans } from "./spans";
import { anchor, setAnchor, structure } from "./structure";

type FetchCard = (line: number, column: number) => Promise<HTMLElement | undefined>;
type Host = [FetchLines, FetchCard, tell: (deed: Json<Deed>) => void];

const wrapping = new Compartment();

/** The card that a key asked for. It goes when the caret moves. */
const setCaretCard = StateEffect.define<Tooltip | null>();
const caretCard = StateField.define<Tooltip | null>({
  create: () => null,
  update(card, { effects, selection }) {
    const effect = effects.find((effect) => effect.is(setCaretCard));
    if (effect) return effect.value;
    return selection ? null : card;
  },
  provide: (field) => showTooltip.from(field),
});

export function viewFile(
  label: string,
  text: string,
  shape: Json<Structure>,
  host: Host,
): CodeView {
  const [fetchLines, fetchCard, tell] = host;
  return new FileView(label, text, read(shape), spans(fetchLines), fetchCard, (deed) =>
    tell(write(deed)),
  );
}

class FileView extends CodeView {
  private choosing = false;
  private isTouched = false;

  constructor(
    label: string,
    text: string,
    shape: Structure,
    private readonly spans: ViewPlugin<Spans>,
    private readonly fetchCard: FetchCard,
    tell: Tell,
  ) {
    const caret = (view: EditorView) => view.state.selection.main.head;
    const keys = keymap.of([
      { key: "Enter", run: (view) => this.activate(caret(view)) },
      { key: "Alt-Enter", run: (view) => this.follow(caret(view)) },
      { key: "i", run: (view) => this.showCard(caret(view)) },
      { key: "u", run: (view) => this.showUses(caret(view)) },
      { key: "l", run: () => this.anchorSelection() },
      { key: "Escape", run: (view) => (view.dispatch({ effects: setCaretCard.of(null) }), false) },
    ]);
    const extensions = [
      Prec.high(keys),
      finding(label),
      lineNumbers({
        domEventHandlers: { mousedown: (_, line, event) => this.anchorLine(line, event) },
      }),
      structure(shape),
      spans,
      wrapping.of([]),
      caretCard,
      hoverTooltip((_, place) => (this.isTouched ? null : this.cardAt(place)), {
        hoverTime: HOVER_MS,
      }),
      EditorView.domEventHandlers({ click: (event) => this.click(event) }),
      EditorView.domEventObservers({
        pointerdown: (event) => void (this.isTouched = event.pointerType === "touch"),
      }),
      // The index counts only this as the end of a line.
      EditorState.lineSeparator.of("\n"),
      EditorState.readOnly.of(true),
      // Links are dead in editable text, so this is not, and draws its own caret.
      EditorView.editable.of(false),
      drawSelection({ cursorBlinkRate: 0 }),
    ];
    super(text.replaceAll("\r\n", "\n").replace(/\n$/, ""), extensions, tell);
  }

  anchor(first: number, last: number): void {
    this.view.dispatch({ effects: setAnchor.of([first, last]) });
  }

  wrap(on: boolean): void {
    this.view.dispatch({ effects: wrapping.reconfigure(on ? EditorView.lineWrapping : []) });
  }

  setChoosing(on: boolean): void {
    this.choosing = on;
  }

  private click(event: MouseEvent): boolean {
    if (event.ctrlKey || event.metaKey) return false;
    // The end of a drag over a link is no click on it.
    if (!this.view.state.selection.main.empty) return true;
    const place = this.view.posAtCoords(event);
    if (place === null) return false;
    if (this.choosing) return this.tellPlace("choose", place);
    // A finger cannot hover, so a tap shows the card, which leads on.
    return this.isTouched && this.showCard(place);
  }

  private activate(place: number): boolean {
    return this.choosing ? this.tellPlace("choose", place) : this.follow(place);
  }

  private follow(place: number): boolean {
    const href = this.view.plugin(this.spans)?.linkAt(place)?.page;
    if (href) visit(href);
    return href !== undefined;
  }

  private async cardAt(place: number, onClick?: () => void): Promise<Tooltip | null> {
    const word = this.view.state.wordAt(place);
    const dom = word && (await this.fetchCard(...columnOf(this.view.state.doc, word.from)));
    if (onClick) dom?.addEventListener("click", onClick);
    return word && dom ? { pos: word.from, end: word.to, create: () => ({ dom }) } : null;
  }

  private showCard(place: number): true {
    const show = (card: Tooltip | null) => this.view.dispatch({ effects: setCaretCard.of(card) });
    void this.cardAt(place, () => setTimeout(show, 0, null)).then(show);
    return true;
  }

  private showUses(place: number): boolean {
    const word = this.view.state.wordAt(place);
    return word !== null && this.tellPlace("uses", word.from);
  }

  private anchorSelection(): true {
    const { doc, selection } = this.view.state;
    const { from, to } = selection.main;
    this.tell({ anchor: [doc.lineAt(from).number, doc.lineAt(Math.max(from, to - 1)).number] });
    return true;
  }

  private anchorLine(block: BlockInfo, event: Event): true {
    const { number } = this.view.state.doc.lineAt(block.from);
    const other = ((event as MouseEvent).shiftKey && this.view.state.field(anchor)[0]) || number;
    this.view.dispatch({ selection: { anchor: block.from } });
    this.view.focus();
    this.tell({ anchor: [Math.min(number, other), Math.max(number, other)] });
    return true;
  }
}
