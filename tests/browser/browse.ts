// The codebase browser as a person handles it.

import type { Locator, Page } from "playwright-core";

export const TENSOR_TD = "mlir/Dialect/Tensor/IR/TensorOps.td";
export const TENSOR_HEADER = "mlir/Dialect/Tensor/IR/TensorOps.h.inc";

export function link(within: Page | Locator, name: string | RegExp): Locator {
  return within.getByRole("link", { name, exact: true }).first();
}

export function titled(page: Page, name: string): Promise<void> {
  return page.getByRole("heading", { name, exact: true, level: 2 }).waitFor();
}

export function section(page: Page, title: string): Locator {
  const heading = page.getByRole("heading", { name: title, exact: true });
  return page.locator("section", { has: heading });
}

/** The text of an open file. */
export function file(page: Page, path: string): Locator {
  return page.getByRole("textbox", { name: path.split("/").at(-1), exact: true });
}

/** A link or a coloured word of some code. */
export function word(code: Locator, text: string): Locator {
  return code.getByText(text, { exact: true }).first();
}

/** The number of the first line that matches, from another line on: found in the raw text. */
export async function lineOf(page: Page, path: string, pattern: RegExp, from = 1): Promise<number> {
  const text = await (await page.request.get(`api/v1/files/${path}?raw=true`)).text();
  const index = text.split("\n").findIndex((line, at) => at + 1 >= from && pattern.test(line));
  if (index < 0) throw new Error(`${path} has no line like ${pattern}`);
  return index + 1;
}

/** CodeMirror also draws lines beyond the window's edge, so to be there is not to be seen. */
export async function inSight(locator: Locator, text: string | RegExp = ""): Promise<void> {
  const element = locator.filter({ hasText: text }).first();
  const isOnTop = (element: Element) => {
    const { left, top, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + 4, top + height / 2));
  };
  for (let tries = 0; !(await element.evaluate(isOnTop)); tries++) {
    if (tries === 300) throw new Error(`${text} is out of sight`);
    await locator.page().waitForTimeout(100);
  }
}

/** Lookups wait for the index, and hover cards do not. */
export async function indexed(page: Page): Promise<void> {
  await page.request.get("api/v1/ops/tensor.empty", { timeout: 300_000 });
}

export async function hoverCard(target: Locator): Promise<Locator> {
  const card = target.page().getByRole("tooltip");
  await target.page().mouse.move(0, 0);
  await card.waitFor({ state: "detached" });
  await target.hover();
  await card.waitFor();
  return card;
}
