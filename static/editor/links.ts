// Leads from a name in the IR to its page, and completes names from the index.

import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { expectsOp, expectsPass, nameAt } from "./ir-names";
import { knownNames, nameLinks } from "./name-links";

/** Hover cards and links, for the editor and for every listing. */
export function opLinks(): Extension {
  return nameLinks(nameAt);
}

/** Completes the names of ops and passes in the source. */
export function completion(): Extension {
  return autocompletion({ override: [completeOp, completePass], icons: false });
}

async function completeOp(context: CompletionContext) {
  const word = context.matchBefore(/[A-Za-z_][\w.]*|/);
  // Unasked, it waits for the dot: Enter after `return` must start a new line.
  if (!word || !(context.explicit || word.text.includes("."))) return null;
  const before = textBefore(context, word.from);
  if (!expectsOp(before) || before.includes("//")) return null;
  return offer(context, word, "ops");
}

async function completePass(context: CompletionContext) {
  const word = context.matchBefore(/[a-z][\w-]*|/);
  if (!word || !(context.explicit || word.text)) return null;
  return expectsPass(textBefore(context, word.from)) ? offer(context, word, "passes") : null;
}

function textBefore({ state }: CompletionContext, place: number): string {
  return state.sliceDoc(state.doc.lineAt(place).from, place);
}

async function offer(
  context: CompletionContext,
  word: { from: number; text: string },
  kind: "ops" | "passes",
) {
  const names = (await knownNames())?.[kind] ?? [];
  // A name that is whole needs no menu, which would take the next Enter.
  if (!context.explicit && names.some(([name]) => name === word.text)) return null;
  return { from: word.from, options: names.map(([label, detail]) => ({ label, detail })) };
}
