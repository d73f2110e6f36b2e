// A link's page as a person handles it.

import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import type { Playground } from "./playground";

export const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

export interface Note {
  step: number;
  line: number;
  text: string;
}

/** Makes a link through the API, as `lowerdeck share` does, and gives its id. */
export async function link(it: Playground, request: object, notes: Note[] = []): Promise<string> {
  const post = async (route: string, data: object) => {
    const answer = await it.page.request.post(`api/v1/${route}`, { data });
    assert(answer.ok(), await answer.text());
    return ((await answer.json()) as { id: string }).id;
  };
  return post("links", { trace: await post("compile", request), notes });
}

/** The text that the button of this name copies. */
export async function copied(it: Playground, name: string): Promise<string> {
  await it.page.evaluate(() => navigator.clipboard.writeText(""));
  await it.button(name).click();
  await it.button(name).getByText("Copied").waitFor();
  return it.page.evaluate(() => navigator.clipboard.readText());
}

export function lineNumber(it: Playground, line: number): Locator {
  return it.page.locator(".viewer .cm-lineNumbers").getByText(`${line}`, { exact: true }).last();
}

export function part(it: Playground, name: string): Locator {
  return it.page.getByRole("region", { name, exact: true });
}

export async function pin(it: Playground, text: string): Promise<void> {
  await it.button("Add a note").click();
  await it.field("Note").fill(text);
  await it.page.getByRole("button", { name: /^Pin to line/ }).click();
}
