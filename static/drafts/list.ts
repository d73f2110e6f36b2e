// The Drafts button, and the list that it opens.

import type { Shelf, Shelved } from "./shelf";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), className && { className });
  element.append(...children);
  return element;
}

export class DraftList {
  private readonly button = make("button", "", "Drafts");
  private readonly rows = make("ul", "");
  private readonly status = make("p", "deleted");
  private readonly hint = make("p", "hint");
  private readonly panel = make("div", "export draft-list", this.hint, this.rows, this.status);
  /** For Undo, the last one last. */
  private readonly deleted: Shelved[] = [];
  private shown: Shelved[] = [];

  constructor(
    host: HTMLElement,
    private readonly shelf: Shelf,
    private readonly open: (content: string) => void,
    private readonly onChange: () => void,
  ) {
    Object.assign(this.panel, { popover: "auto", tabIndex: -1 });
    this.panel.setAttribute("role", "group");
    this.panel.setAttribute("aria-label", "Drafts");
    this.status.setAttribute("aria-live", "polite");
    this.button.popoverTargetElement = this.panel;
    this.panel.addEventListener("beforetoggle", (event) => {
      if (event.newState === "open") this.draw();
    });
    this.panel.addEventListener("keydown", (event) => this.press(event));
    host.append(this.button, this.panel);
  }

  /** Follows a change that was made elsewhere. */
  refresh(): void {
    if (!this.panel.matches(":popover-open")) return;
    const [hadFocus, key] = [this.panel.contains(document.activeElement), this.focused()?.key];
    this.draw();
    if (hadFocus) this.focus(this.shown.findIndex((it) => it.key === key));
  }

  private draw(): void {
    this.shown = this.shelf.list();
    this.rows.replaceChildren(...this.shown.map((it) => this.row(it)));
    this.hint.textContent = this.shown.length
      ? "Kept in this browser, the newest first."
      : "There are no drafts. What you type is kept here, in this browser.";
    const last = this.deleted.at(-1);
    const undo = Object.assign(make("button", "", "Undo"), { onclick: () => this.undo() });
    const said = last ? [make("span", "", `Deleted ${last.draft.title}.`), undo] : [];
    this.status.replaceChildren(...said);
  }

  private row(shelved: Shelved): HTMLElement {
    const { key, draft } = shelved;
    const tags = [
      ...(this.shelf.isHeld(key) ? [make("span", "tag", "open")] : []),
      ...(this.shelf.refusal(key) ? [make("span", "tag fault", "not saved")] : []),
    ];
    const name = make("span", "", make("b", "", draft.title), " ", ...tags);
    const when = make("time", "", WHEN.format(draft.saved));
    const open = make("button", "draft", name, " ", make("small", "", draft.detail), " ", when);
    open.autofocus = shelved === this.shown[0];
    open.onclick = () => {
      this.panel.hidePopover();
      this.open(draft.content);
    };
    const remove = make("button", "quiet", "×");
    remove.setAttribute("aria-label", `Delete ${draft.title}`);
    remove.onclick = () => this.delete(shelved);
    return make("li", "", open, remove);
  }

  private delete(shelved: Shelved): void {
    const at = this.shown.indexOf(shelved);
    this.deleted.push(shelved);
    this.shelf.delete(shelved.key);
    this.onChange();
    this.draw();
    this.focus(at);
  }

  private undo(): void {
    const shelved = this.deleted.pop();
    if (!shelved) return;
    this.shelf.restore(shelved);
    this.onChange();
    this.draw();
    this.focus(this.shown.findIndex(({ key }) => key === shelved.key));
  }

  private focusedRow(): number {
    return Array.from(this.rows.children).findIndex((row) => row.contains(document.activeElement));
  }

  private focused(): Shelved | undefined {
    return this.shown[this.focusedRow()];
  }

  private focus(row: number): void {
    const nearest = this.rows.children[Math.max(0, Math.min(row, this.shown.length - 1))];
    ((nearest ?? this.status).querySelector("button") ?? this.panel).focus();
  }

  private press(event: KeyboardEvent): void {
    const [at, shelved] = [this.focusedRow(), this.focused()];
    const rows: Record<string, number> = {
      ArrowDown: at + 1,
      ArrowUp: at - 1,
      Home: 0,
      End: 1 / 0,
    };
    const row = rows[event.key];
    if (event.altKey) return;
    if (row !== undefined) this.focus(row);
    else if (shelved && ["Delete", "Backspace"].includes(event.key)) this.delete(shelved);
    else if (event.key === "z" && (event.ctrlKey || event.metaKey)) this.undo();
    else return;
    event.preventDefault();
  }
}
