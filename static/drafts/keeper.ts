// Saves a page's work after a pause and before it can be lost, and says when it cannot.

import type { Entry } from "./entry";
import { DraftList } from "./list";
import type { Shelf } from "./shelf";
import type { Refusal } from "./store";

/** Browsers refuse changes of the address that come as fast as keys repeat. */
const PAUSE_MS = 350;

const WARNINGS: Record<Refusal, string> = {
  full: "Not saved: this browser's storage is full. Delete drafts, or copy your text elsewhere.",
  off: "Not saved: this browser lets the page store nothing. Copy your text elsewhere to keep it.",
};

export class Keeper {
  private readonly life = new AbortController();
  private timer?: number;
  private list?: DraftList;
  private warning?: HTMLElement;
  private save = () => {};

  constructor(
    private readonly shelf: Shelf,
    entry: Entry,
  ) {
    const options = { signal: this.life.signal, capture: true };
    const secure = () => {
      this.flush();
      shelf.mend();
    };
    addEventListener("beforeunload", () => entry.leave(secure), options);
    // A phone may end a hidden page with no further word.
    addEventListener("visibilitychange", secure, options);
    addEventListener("pagehide", secure, options);
    // On the way to a link, to the list, or to the address bar to copy it.
    addEventListener("click", () => this.flush(), options);
    addEventListener("blur", () => this.flush(), { signal: this.life.signal });
    const notice = ({ key, newValue }: StorageEvent) => {
      if (key !== null) shelf.notice(key, newValue);
      this.report();
    };
    addEventListener("storage", notice, options);
  }

  /** `save` is to write the page's address, and to call `keep`. */
  connect(save: () => void): void {
    this.save = save;
  }

  saveSoon(): void {
    this.cancel();
    this.timer = window.setTimeout(() => this.flush(), PAUSE_MS);
  }

  flush(): void {
    if (this.cancel()) this.save();
  }

  /** Gives whether a save was waiting. */
  cancel(): boolean {
    const wasWaiting = this.timer !== undefined;
    window.clearTimeout(this.timer);
    this.timer = undefined;
    return wasWaiting;
  }

  arrive(text: string, settings: string): void {
    this.shelf.arrive({ text, settings });
    this.report();
  }

  letGo(): void {
    this.shelf.letGo();
  }

  keep(text: string, settings: string, remark: string, content: string): void {
    this.shelf.keep({ text, settings, remark, content });
    this.report();
  }

  inherit(former: string, text: string, settings: string, remark: string, content: string): void {
    this.shelf.inherit(former, { text, settings, remark, content });
  }

  newest(): string | undefined {
    return this.shelf.list()[0]?.draft.content;
  }

  attachList(host: HTMLElement, open: (content: string) => void): void {
    this.list = new DraftList(host, this.shelf, open, () => this.warn());
  }

  attachWarning(element: HTMLElement): void {
    this.warning = element;
    this.warn();
  }

  close(): void {
    this.cancel();
    this.shelf.letGo();
    this.life.abort();
  }

  private report(): void {
    this.list?.refresh();
    this.warn();
  }

  private warn(): void {
    const refusal = this.shelf.refusal();
    const text = refusal ? WARNINGS[refusal] : "";
    // A screen reader says an alert each time that it is written.
    if (this.warning && this.warning.textContent !== text) this.warning.textContent = text;
  }
}
