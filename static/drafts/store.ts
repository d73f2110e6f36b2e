// The browser's storage. What it refuses stays in memory, and is offered to it again.

export type Disk = Pick<Storage, "getItem" | "setItem" | "removeItem" | "key" | "length">;

export type Refusal = "full" | "off";

interface Unsaved {
  value: string;
  /** The key that is to go once this one is stored. */
  former?: string;
  refusal: Refusal;
}

export class Store {
  private readonly unsaved = new Map<string, Unsaved>();

  /** `disk` is a function, since a browser that stores nothing throws at the very asking. */
  constructor(private readonly disk: () => Disk) {}

  get(key: string): string | undefined {
    return this.unsaved.get(key)?.value ?? this.stored(key);
  }

  keys(prefix: string): string[] {
    const stored = this.attempt((disk) =>
      Array.from(disk as ArrayLike<0>, (_, at) => disk.key(at)),
    );
    const all = new Set([...(stored ?? []), ...this.unsaved.keys()]);
    return [...all].filter((key): key is string => key?.startsWith(prefix) ?? false);
  }

  /** Stores a value in the place of the key `former`, which stays if the value cannot be stored. */
  put(key: string, value: string, former = key): void {
    const oldest = this.unsaved.get(former)?.former ?? former;
    this.unsaved.delete(former);
    this.unsaved.delete(key);
    const refusal = this.write(key, value, oldest);
    if (refusal) this.unsaved.set(key, { value, former: oldest, refusal });
  }

  /** Empties the key first, which tells other tabs that it is deleted and not replaced. */
  delete(key: string): void {
    this.unsaved.delete(key);
    this.attempt((disk) => disk.setItem(key, ""));
    this.attempt((disk) => disk.removeItem(key));
    this.retry();
  }

  retry(): void {
    for (const [key, { value }] of [...this.unsaved]) this.put(key, value);
  }

  /** Why some key with this prefix would not outlast the page. */
  refusal(prefix: string): Refusal | undefined {
    const isLost = (key: string) => key.startsWith(prefix) && this.stored(key) === undefined;
    return [...this.unsaved].find(([key]) => isLost(key))?.[1].refusal;
  }

  private stored(key: string): string | undefined {
    return this.attempt((disk) => disk.getItem(key)) ?? undefined;
  }

  private write(key: string, value: string, former: string): Refusal | undefined {
    const refusal = this.set(key, value);
    const old = former === key ? undefined : this.stored(former);
    if (old === undefined) return refusal;
    this.attempt((disk) => disk.removeItem(former));
    // There may be room for one of the two.
    if (!refusal || !this.set(key, value)) return undefined;
    this.set(former, old);
    return refusal;
  }

  private set(key: string, value: string): Refusal | undefined {
    try {
      this.disk().setItem(key, value);
      return undefined;
    } catch (error) {
      return (error as Error).name === "QuotaExceededError" ? "full" : "off";
    }
  }

  private attempt<T>(use: (disk: Disk) => T): T | undefined {
    try {
      return use(this.disk());
    } catch {
      return undefined;
    }
  }
}
