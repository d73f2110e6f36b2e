// The current entry of the browser's history: its address, and what is noted beside that.

import type { Move } from "../wire/types";
import { digest, parse, PREFIX } from "./draft";
import { Store } from "./store";

/** Other programs cut a longer address short, and browsers refuse one of a few megabytes. */
const MAX_FRAGMENT = 128 << 10;
/** With a digest, it stands for a longer fragment. Rust meets it only if that is not found. */
const LONG = "#long=";
const LAST_KEYS = "lowerdeck.last-keys";

interface Notes {
  /** Entries have the same if no other text was opened between them. */
  opening?: number;
  /** One that is too long for the address. */
  fragment?: string;
  /** How far the panes are scrolled. */
  spots?: string;
}

function split(address: string): [string, string] {
  const at = address.indexOf("#");
  return at < 0 ? [address, ""] : [address.slice(0, at), address.slice(at)];
}

export class Entry {
  private readonly tab = new Store(() => sessionStorage);

  constructor(private readonly store: Store) {}

  /** With its whole fragment, if this entry or a draft has that. */
  address(): string {
    const [start, fragment] = split(location.href);
    if (!fragment.startsWith(LONG)) return location.href;
    return start + (this.notes().fragment ?? this.drafted(fragment) ?? fragment);
  }

  isLong(): boolean {
    return location.hash.startsWith(LONG);
  }

  write(address: string, move: Move): void {
    const [start, fragment] = split(address);
    const opening = move === "open" ? undefined : this.notes().opening;
    if (fragment.length <= MAX_FRAGMENT) return void this.put(move, { opening }, address);
    const short = start + LONG + digest(fragment);
    // Firefox notes 16 MiB at most.
    if (!this.put(move, { opening, fragment }, short)) this.put(move, { opening }, short);
  }

  opening(): number {
    const opening = this.notes().opening ?? Math.random();
    if (this.notes().opening === undefined) this.note({ opening });
    return opening;
  }

  spots(): string | undefined {
    return this.notes().spots;
  }

  noteSpots(spots: string): void {
    this.note({ spots });
  }

  /** A reload has picked its address by now, and would miss what `save` writes, and the notes. */
  leave(save: () => void): void {
    const stale = location.href;
    save();
    if (location.href === stale) return;
    this.tab.put(LAST_KEYS, [stale, this.address(), this.opening()].join("\n"));
  }

  /** The other half of `leave`, for a page that has just loaded. */
  recover(): void {
    const [stale, fresh, opening] = this.tab.get(LAST_KEYS)?.split("\n") ?? [];
    if (fresh === undefined) return;
    this.tab.delete(LAST_KEYS);
    if (stale !== location.href) return;
    this.note({ opening: Number(opening) });
    this.write(fresh, "replace");
  }

  private drafted(short: string): string | undefined {
    const contents = this.store.keys(PREFIX).map((key) => parse(this.store.get(key))?.content);
    const fragments = contents.map((content) => split(content ?? "")[1]);
    return fragments.find((fragment) => LONG + digest(fragment) === short);
  }

  private notes(): Notes {
    return typeof history.state === "object" ? ((history.state as Notes | null) ?? {}) : {};
  }

  private note(notes: Notes): void {
    this.put("replace", { ...this.notes(), ...notes });
  }

  /** The page works on if the browser refuses. */
  private put(move: Move, notes: Notes, address?: string): boolean {
    try {
      history[move === "replace" ? "replaceState" : "pushState"](notes, "", address);
      return true;
    } catch {
      return false;
    }
  }
}
