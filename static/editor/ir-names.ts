// Finds the names in MLIR that may have a page. The index says whether they do.

import type { Text } from "@codemirror/state";
import { type Name, type Word, wordAround } from "./name-links";

/** What may stand before an op's name: the start of a line or a region, and its results. */
const BEFORE_OP = /(?:^|\{|^\s*\^\w+(?:\(.*\))?:)\s*(?:%[^=]*=\s*)?"?$/;
const BEFORE_PASS = /(?:\/\/\s*RUN:.*(?:\s--?|[(,]\s*)|apply_registered_pass\s+")$/;
const FIRST_OP = /^\s*(?:%[^=]*=\s*)?"?([A-Za-z_][\w.$]*)/;
const STRINGS_AND_COMMENTS = /"(?:[^"\\]|\\.)*"|\/\/.*/g;
/** These start a later line of an op that is wrapped. */
const CLAUSES = ["attributes", "ins", "outs"];
const SECTIONS_BY_SIGIL: Record<string, string> = { "!": "types", "#": "attributes" };
/** On its own, or after the `x` of a shape. */
const BUILTIN_TYPE =
  /(?<=^|[^\w.%@^#!$]|[\d?*\]]x)(?:(?:tensor|memref|vector|complex|tuple)(?=<)|(?:[su]?i\d+|f\d+(?:E\w+)?|bf16|tf32|index|none)(?![\w.]))/g;
/** A longer line is a dense constant, and no name stands this far into it. */
const REACH = 2000;

export function expectsOp(before: string): boolean {
  return before.length < REACH && BEFORE_OP.test(before);
}

export function expectsPass(before: string): boolean {
  return before.length < REACH && BEFORE_PASS.test(before);
}

export function nameAt(doc: Text, place: number): Name | undefined {
  const pass = wordAround(doc, place, /[a-z][\w-]*/g);
  if (pass && expectsPass(pass.before) && !pass.after.startsWith(".")) {
    return { ...pass, section: "passes" };
  }
  const type = wordAround(doc, place, BUILTIN_TYPE);
  if (type) return { ...type, text: `Builtin_${recordOf(type)}`, section: "types" };
  const word = wordAround(doc, place, /[%@^#!]?[A-Za-z_][\w$]*(?:\.[\w$]+)*/g);
  // An attribute may have an op's name: `{gpu.binary = ...}`.
  if (!word || /^[%@^]/.test(word.text) || /^"?\s*=/.test(word.after)) return undefined;
  const section = SECTIONS_BY_SIGIL[word.text.charAt(0)];
  if (word.text.includes(".")) {
    return { ...word, text: word.text.slice(section ? 1 : 0), section: section ?? "ops" };
  }
  // LLVM IR and assembly have a `call` too, but never with the callee's `@` right after it.
  const isForeign = word.text === "call" && !/^\s*@/.test(word.after);
  if (section || isForeign || !expectsOp(word.before) || /"$|\/\//.test(word.before)) return;
  return { ...word, section: "ops", within: enclosingOp(doc, word.from) };
}

function recordOf({ text, after }: Word): string {
  if (/^[su]?i\d/.test(text)) return "Integer";
  if (/^f\d/.test(text)) return `Float${text.slice(1)}`;
  const isUnranked = after.startsWith("<*");
  const records: Record<string, string> = {
    tensor: isUnranked ? "UnrankedTensor" : "RankedTensor",
    memref: isUnranked ? "UnrankedMemRef" : "MemRef",
    bf16: "BFloat16",
    tf32: "FloatTF32",
  };
  return records[text] ?? text.charAt(0).toUpperCase() + text.slice(1);
}

/** As it is printed. It decides which dialect a bare name such as `return` is of. */
function enclosingOp(doc: Text, place: number): string | undefined {
  let closed = 0;
  let opened = false;
  for (let number = doc.lineAt(place).number; number >= 1; number--) {
    const line = doc.line(number);
    const text = line.text.slice(0, place - line.from);
    const braces = text.replace(STRINGS_AND_COMMENTS, "").match(/[{}]/g) ?? [];
    for (const brace of braces.reverse()) {
      if (brace === "}") closed++;
      else if (closed > 0) closed--;
      else opened = true;
    }
    // A long signature puts the brace some lines below the op's name.
    const name = opened && closed === 0 ? FIRST_OP.exec(text)?.[1] : undefined;
    if (name && !CLAUSES.includes(name)) return name;
  }
  return undefined;
}
