// What each format left in a browser opens whole. Never make `tests/fixtures/browser` again.

import assert from "node:assert/strict";
import fs from "node:fs";
import { file } from "./browse";
import { endsWith, hasDrafts, openDraft, typeAtEnd } from "./drafts";
import { type Playground, shows } from "./playground";
import { check } from "./site";

async function restore(it: Playground, name: string): Promise<void> {
  const stored = JSON.parse(
    fs.readFileSync(`tests/fixtures/browser/${name}.json`, "utf8"),
  ) as object;
  await it.page.goto("workers");
  await it.page.evaluate((stored) => void Object.assign(localStorage, stored), stored);
}

async function hasSettings(it: Playground): Promise<void> {
  assert.equal(await it.field("Passes to run").inputValue(), "--cse --convert-to-llvm");
  assert.equal(await it.field("Input 1").inputValue(), "21");
  await it.page.getByRole("button", { name: "Options" }).click();
  assert.equal(await it.field("Optimization level").inputValue(), "1");
  await it.page.keyboard.press("Escape");
  await endsWith(it.page.getByRole("textbox", { name: "Rewrites" }), "// my pattern");
  await it.isAt("cse");
}

async function hasLesson(it: Playground): Promise<void> {
  await it.page.goto("learn");
  await shows(it.page.locator(".syllabus .done"), "Reading MLIR");
  await it.page.goto("learn/reading-mlir");
  await it.page.reload();
  await shows(it.page.getByRole("textbox", { name: "Your answer" }), "// my answer");
  await shows(it.page.getByRole("status"), "solved this before");
  await hasDrafts(it, "@by_formula");
}

for (const [name, lines] of [
  ["format-1", "7 lines"],
  ["format-1-large", "707 lines"],
  ["format-2", "7 lines"],
] as const) {
  check(`${name}: the playground's draft opens whole, and editing goes on in it`, async (it) => {
    await restore(it, name);
    await it.open("?example=gelu");
    await openDraft(it, lines);
    await shows(it.editor, "@mine");
    await endsWith(it.editor, "// naïve 😀 a+b&c=%20#");
    await hasSettings(it);
    await typeAtEnd(it.editor, " more");
    await it.open();
    await endsWith(it.editor, "# more");
    await hasDrafts(it, "@mine");
  });
}

check("format-1: a lesson's answer and its progress stay", async (it) => {
  await restore(it, "format-1");
  await hasLesson(it);
});

check("format-2: a lesson's answer, its progress and an ODS draft stay", async (it) => {
  await restore(it, "format-2");
  await hasLesson(it);
  await it.page.goto("ods");
  await shows(file(it.page, "TableGen"), "D_PingOp");
});
