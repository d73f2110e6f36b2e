// One page's drafts, as one tab handles them.
//
// A draft's key comes from its text and its settings. An edit stores a new key and removes the one
// that it came from. So two tabs never write two texts to one key, and need no lock.

import { type Draft, digest, draftOf, parse, PREFIX, type Work } from "./draft";
import type { Refusal, Store } from "./store";

export interface Shelved {
  key: string;
  draft: Draft;
}

type Identity = Pick<Work, "text" | "settings">;

export class Shelf {
  private readonly prefix: string;
  /** The draft that the page shows, and that its next edit replaces. */
  private held?: Shelved;
  /** The key of what the page shows, if that is to be no draft until it is changed. */
  private untouched?: string;

  constructor(
    private readonly store: Store,
    page: string,
    private readonly now: () => number = Date.now,
  ) {
    this.prefix = `${PREFIX}${page}:`;
  }

  /** The newest first. */
  list(): Shelved[] {
    const all = this.store.keys(this.prefix).flatMap((key) => this.find(key) ?? []);
    return all.sort((a, b) => b.draft.saved - a.draft.saved);
  }

  isHeld(key: string): boolean {
    return key === this.held?.key;
  }

  refusal(key = this.prefix): Refusal | undefined {
    return this.store.refusal(key);
  }

  /** The page shows work that came from elsewhere. If that is a draft, editing goes on in it. */
  arrive(work: Identity): void {
    this.letGo();
    const key = this.keyOf(work);
    this.held = this.find(key);
    this.untouched = this.held ? undefined : key;
  }

  /** The draft stays as it is, and what the page keeps next is another. */
  letGo(): void {
    this.mend();
    this.held = this.untouched = undefined;
  }

  keep(work: Work): void {
    const key = this.keyOf(work);
    if (key === this.untouched) return;
    const draft = draftOf(work, this.now());
    this.store.put(key, JSON.stringify(draft), this.held?.key);
    [this.held, this.untouched] = [{ key, draft }, undefined];
  }

  /** Moves work here from the key at which an earlier format had it. */
  inherit(former: string, work: Work): void {
    this.store.put(this.keyOf(work), JSON.stringify(draftOf(work, this.now())), former);
  }

  delete(key: string): void {
    this.forget(key);
    this.store.delete(key);
  }

  restore(shelved: Shelved): void {
    this.store.put(shelved.key, JSON.stringify(shelved.draft));
    if (shelved.key === this.untouched) [this.held, this.untouched] = [shelved, undefined];
  }

  /** Another tab has given a key this value, or with `null` has removed it. */
  notice(key: string, value: string | null): void {
    if (value === "") this.forget(key);
    if (value === null && this.isHeld(key)) this.mend();
    if (value === null) this.store.retry();
  }

  /** Stores the held draft again, if another tab has gone on from it. */
  mend(): void {
    if (this.held && this.store.get(this.held.key) === undefined) this.restore(this.held);
  }

  private forget(key: string): void {
    if (this.isHeld(key)) [this.held, this.untouched] = [undefined, key];
  }

  private find(key: string): Shelved | undefined {
    const draft = parse(this.store.get(key));
    return draft && { key, draft };
  }

  private keyOf({ text, settings }: Identity): string {
    return this.prefix + digest(`${settings}\n${text}`);
  }
}
