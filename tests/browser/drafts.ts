// Drafts as a person handles them.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import type { Locator } from "playwright-core";
import { Playground, shows } from "./playground";

/** A program that is told from others by its name. */
export const named = (name: string) => `func.func @${name}(%x: i64) -> i64 {
  %sum = arith.addi %x, %x : i64
  %same = arith.addi %x, %x : i64
  %square = arith.muli %sum, %same : i64
  return %square : i64
}
`;

/** Comments that cannot be packed to under half their size. */
export function noise(bytes: number): string {
  const line = (_: unknown, at: number) => createHash("sha256").update(`${at}`).digest("hex");
  return `// ${Array.from({ length: bytes / 68 }, line).join("\n// ")}\n`;
}

export async function typeAtEnd(editor: Locator, text: string): Promise<void> {
  await editor.press("Control+End");
  await editor.page().keyboard.insertText(text);
}

/** Selects all and types, which is no paste. */
export async function typeOver(editor: Locator, text: string): Promise<void> {
  await editor.press("Control+a");
  await editor.press("Delete");
  await editor.page().keyboard.insertText(text);
}

/** An editor draws only the lines in sight. */
export async function endsWith(editor: Locator, text: string): Promise<void> {
  await editor.press("Control+End");
  await shows(editor.locator(".cm-line").last(), text);
}

export const list = (it: Playground) => it.page.getByRole("group", { name: "Drafts" });

/** Each draft's title, the newest first. */
export async function titles(it: Playground): Promise<string[]> {
  await it.button("Drafts").click();
  await list(it).waitFor();
  const all = await list(it).locator(".draft b").allTextContents();
  await it.page.keyboard.press("Escape");
  return all;
}

export async function hasDrafts(it: Playground, ...expected: string[]): Promise<void> {
  assert.deepEqual(await titles(it), expected);
}

/** The oldest draft whose row has these words. */
export async function openDraft(it: Playground, words: string | RegExp): Promise<void> {
  await it.button("Drafts").click();
  await list(it).locator(".draft", { hasText: words }).last().click();
}

export async function secondTab(it: Playground): Promise<Playground> {
  return new Playground(await it.page.context().newPage());
}

/** Opens an address in a profile that has stored nothing. */
export async function elsewhere(url: string, it: Playground): Promise<Playground> {
  const page = await it.page.context().browser()!.newPage();
  page.setDefaultTimeout(60_000);
  it.page.once("close", () => void page.close());
  await page.goto(url);
  return new Playground(page);
}

export const warns = (it: Playground, text: string) => shows(it.page.getByRole("alert"), text);
