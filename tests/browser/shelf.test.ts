// The logic of `static/drafts`, with no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { digest, draftOf, PREFIX, type Work } from "../../static/drafts/draft";
import { Shelf } from "../../static/drafts/shelf";
import { type Disk, Store } from "../../static/drafts/store";

const work = (text: string): Work => ({ text, settings: "", remark: "", content: text });
const contents = (shelf: Shelf) => shelf.list().map((it) => it.draft.content);

/** A storage with room for so many characters, which tells of each change. */
function disk(room = Infinity, tell: (key: string, value: string | null) => void = () => {}) {
  const items = new Map<string, string>();
  const size = (map: typeof items) => [...map].flat().join("").length;
  const it: Disk = {
    get length() {
      return items.size;
    },
    key: (at) => [...items.keys()][at] ?? null,
    getItem: (key) => items.get(key) ?? null,
    removeItem: (key) => void (items.delete(key) && tell(key, null)),
    setItem(key, value) {
      if (size(new Map(items).set(key, value)) > room) {
        throw new DOMException("", "QuotaExceededError");
      }
      items.set(key, value);
      tell(key, value);
    },
  };
  return it;
}

const shelfOn = (on: Disk, now?: () => number) => new Shelf(new Store(() => on), "page", now);

test("tabs that act at random keep just the texts that they show or have left", () => {
  for (let seed = 1; seed <= 300; seed++) {
    let [state, time] = [seed, 0];
    const below = (limit: number) => (state = (state * 48271) % 0x7fffffff) % limit;
    const news: [string, string | null][] = [];
    const shared = disk(Infinity, (key, value) => news.push([key, value]));
    const tabs = [0, 1, 2].map(() => ({ shelf: shelfOn(shared, () => time++), shown: "" }));
    /** What has been written, less what was deleted or was edited by the last tab to show it. */
    const expected = new Set<string>();
    for (let step = 0; step < 40; step++) {
      const tab = tabs[below(tabs.length)]!;
      const all = tab.shelf.list();
      const [chosen, action] = [all[below(all.length || 1)], below(6)];
      if (chosen && action === 0) {
        tab.shown = chosen.draft.content;
        tab.shelf.arrive(work(tab.shown));
      } else if (chosen && action === 1) {
        tab.shelf.delete(chosen.key);
        expected.delete(chosen.draft.content);
      } else {
        const isShownTwice = tabs.filter((it) => it.shown === tab.shown).length > 1;
        if (action === 2) tab.shelf.letGo();
        else if (!isShownTwice) expected.delete(tab.shown);
        expected.add((tab.shown = `text ${step}`));
        tab.shelf.keep(work(tab.shown));
      }
      for (const [key, value] of news.splice(0)) {
        for (const other of tabs) if (other !== tab) other.shelf.notice(key, value);
      }
      assert.deepEqual(new Set(contents(shelfOn(shared))), expected, `seed ${seed}, step ${step}`);
    }
  }
});

test("a tab that missed another's edit stores its own text again as it leaves it", () => {
  const shared = disk();
  const [asleep, awake] = [shelfOn(shared, () => 1), shelfOn(shared, () => 2)];
  asleep.keep(work("first"));
  awake.arrive(work("first"));
  awake.keep(work("second"));
  asleep.letGo();
  assert.deepEqual(contents(awake), ["second", "first"]);
});

test("an edit needs room for one text, and one that does not fit leaves the last that did", () => {
  const small = disk(1000);
  const shelf = shelfOn(small);
  const [fits, fitsToo, tooLarge] = ["a".repeat(600), "b".repeat(600), "c".repeat(1000)];
  shelf.keep(work(fits));
  shelf.keep(work(fitsToo));
  assert.equal(shelf.refusal(), undefined);
  shelf.keep(work(tooLarge));
  assert.equal(shelf.refusal(), "full");
  assert(contents(shelf).includes(tooLarge));
  assert.deepEqual(contents(shelfOn(small)), [fitsToo]);
  shelf.keep(work("short"));
  assert.equal(shelf.refusal(), undefined);
  assert.deepEqual(contents(shelfOn(small)), ["short"]);
});

test("an earlier format's key goes only once its draft is stored", () => {
  for (const room of [50, 1000]) {
    const on = disk(room);
    on.setItem("old", "text");
    const shelf = shelfOn(on);
    shelf.inherit("old", work("text"));
    assert.deepEqual(contents(shelf), ["text"]);
    assert.equal(on.getItem("old"), room === 50 ? "text" : null);
  }
});

test("a damaged draft, or one of a later format, is left alone", () => {
  const on = disk();
  const later = JSON.stringify({ ...draftOf(work("later"), 0), format: 3 });
  for (const value of ["{", "null", '{"format":2}', later]) {
    on.setItem(`${PREFIX}page:${digest(value)}`, value);
  }
  shelfOn(on).keep(work("text"));
  assert.deepEqual(contents(shelfOn(on)), ["text"]);
  assert.equal(on.length, 5);
});

test("a draft is titled by what it defines, or else by its first words", () => {
  const titles = {
    "func.func private @a()\nllvm.func @b.c() {\n call @a()": "@a, @b.c",
    "def A;\n  def B : X;\n// def C\ndef D;\ndef E;": "A, B, D, …",
    'node {\n  name: "x/y"': "x/y",
    "\n\t--cse   --sccp\r\nmore": "--cse --sccp",
    ["😀".repeat(500)]: `${"😀".repeat(120)}…`,
  };
  for (const [text, title] of Object.entries(titles)) {
    assert.equal(draftOf(work(text), 0).title, title);
  }
});

test("texts that differ little have different digests", () => {
  const texts = Array.from({ length: 200_000 }, (_, at) => `%${at % 500} = f(%${(at / 500) | 0})`);
  assert.equal(new Set(texts.map(digest)).size, texts.length);
});
