// A draft as it is stored. Every later release must read it: `tests/fixtures` holds a sample.

export const FORMAT = 2;
/** Then come the page's name, a colon and the draft's `digest`. */
export const PREFIX = "lowerdeck.drafts:";

export interface Draft {
  format: typeof FORMAT;
  /** In milliseconds since 1970. */
  saved: number;
  title: string;
  detail: string;
  /** What its page needs to open it: an address, or a lesson's answer. */
  content: string;
}

/** What a page hands over: `Work` in `web/model/src/drafts.rs`. */
export interface Work {
  text: string;
  /** With the text, all that makes it another draft. How it is looked at does not. */
  settings: string;
  /** The settings in a few words. */
  remark: string;
  content: string;
}

const MAX_NAMES = 3;
const MAX_WORDS_LENGTH = 120;
/** A function, a TableGen record, a PDLL pattern or a graph's node. */
const NAME = /(?<=\bfunc (?:\w+ )?)@[\w.$]+|(?<=^\s*(?:def|Pattern) +)\w+|(?<=\bname: ")[^"]+/g;
/** A title comes from so much of a text's start, and from lines that are no longer. */
const [TITLED, TITLED_LINE] = [1 << 16, 200];

export function draftOf({ text, remark, content }: Work, saved: number): Draft {
  let lines = text.endsWith("\n") ? 0 : 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
  const size = `${lines.toLocaleString("en")} ${lines === 1 ? "line" : "lines"}`;
  const detail = brief(remark ? `${size} · ${remark}` : size);
  return { format: FORMAT, saved, title: brief(titleOf(text)), detail, content };
}

function titleOf(text: string): string {
  const lines = text.slice(0, TITLED).split("\n");
  const names = lines.flatMap((line) => line.slice(0, TITLED_LINE).match(NAME) ?? []);
  const title = names.slice(0, MAX_NAMES).join(", ") + (names.length > MAX_NAMES ? ", …" : "");
  return title || (lines.find((line) => line.trim()) ?? "No text");
}

function brief(words: string): string {
  const letters = Array.from(words.slice(0, TITLED).trim().replace(/\s+/g, " "));
  const cut = letters.length > MAX_WORDS_LENGTH ? "…" : "";
  return letters.slice(0, MAX_WORDS_LENGTH).join("") + cut;
}

/** Nothing for a value that is damaged, or of a later format. */
export function parse(value: string | undefined): Draft | undefined {
  try {
    const draft = JSON.parse(value ?? "") as Draft;
    const hasTexts = [draft.title, draft.detail, draft.content].every(
      (it) => typeof it === "string",
    );
    return draft.format === FORMAT && hasTexts && Number.isFinite(draft.saved) ? draft : undefined;
  } catch {
    return undefined;
  }
}

/** 64 bits of a text, as a name for it. The browser's own hashes are async, and need HTTPS. */
export function digest(text: string): string {
  let [high, low] = [text.length, 1];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high + low, 0x2c1b3c6d);
    high ^= high >>> 13;
  }
  return [high, low].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}
