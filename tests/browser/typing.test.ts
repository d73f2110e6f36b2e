// What a person has typed stays, and what an example brought does not.

import assert from "node:assert/strict";
import { shows, TWICE } from "./playground";
import { pin } from "./shared";
import { check } from "./site";

check("after a reload, a draft goes on saving its pipeline and inputs", async (it) => {
  await it.openText(TWICE, "cse");
  await it.page.reload();
  await it.field("Passes to run").fill("cse, canonicalize");
  await it.field("Input 1").fill("77");
  await it.page.goto("./");
  assert.equal(await it.field("Passes to run").inputValue(), "cse, canonicalize");
  assert.equal(await it.field("Input 1").inputValue(), "77");
});

check("an example that is typed over takes its settings with it", async (it) => {
  for (const example of ["tiling", "gpu_transpose"]) {
    await it.open(`?example=${example}`);
    await it.editor.press("Control+a");
    await it.editor.pressSequentially("// ");
    await it.paste(`// RUN: mlir-opt %s --cse\n${TWICE}`);
    await it.page.getByRole("heading", { name: "@twice" }).waitFor();
    await it.button("Use RUN line").click();
    await it.selectStep("cse");
    assert.equal(await it.field("Target").inputValue(), "cpu");
    assert.equal(await it.field("Input 1").inputValue(), "1");
  }
});

check("values that were typed come back after a fill", async (it) => {
  await it.open("?kernel=neg");
  await it.field("Input 1").fill("[7, 8, 9]");
  await it.pick("Fill of input 1", "random");
  await it.pick("Fill of input 1", "ones");
  await it.pick("Fill of input 1", "values");
  assert.equal(await it.field("Input 1").inputValue(), "[7, 8, 9]");
});

check("Share keeps its lines and notes, and its link can be deleted", async (it) => {
  await it.openText(TWICE, "cse");
  await it.button("Share").click();
  await it.field("Lines").fill("2-3");
  await it.field("Lines").press("Enter");
  await pin(it, "Why twice?");
  await shows(it.field("Notes"), "Why twice?");
  await it.page.keyboard.press("Escape");
  await it.button("Share").click();
  await shows(it.field("Notes"), "Why twice?");
  const noted = await it.field("Link").inputValue();
  assert.match(noted, /lines=2-3/);

  await it.page.keyboard.press("Escape");
  await it.editor.pressSequentially("// more\n");
  await it.compiled();
  await it.button("Share").click();
  const earlier = it.page.getByRole("link", { name: "The link before this edit has 1 note" });
  assert.equal(await earlier.getAttribute("href"), noted);

  const plain = await it.field("Link").inputValue();
  it.page.on("dialog", (dialog) => void dialog.accept());
  await it.button("Delete").click();
  await shows(it.page.locator(".share"), "The link is deleted.");
  assert.equal((await it.page.request.get(plain)).status(), 404);
  await it.page.goto(noted);
  await it.button("Delete").click();
  await it.page.getByRole("heading", { name: "This link does not open" }).waitFor();
});

check("the step keys work after a click, and Ctrl+Enter shows its result", async (it) => {
  await it.open("?kernel=neg&step=expand-template");
  await it.ir.getByText("tf.Neg").first().click();
  await it.page.keyboard.press("ArrowDown");
  await it.selected.filter({ hasNotText: /^expand-template$/ }).waitFor();
  await it.button("Edit").click();
  await it.page.keyboard.press("Control+Enter");
  await it.results.getByRole("figure", { name: "Output 1" }).waitFor();
});

check("a message has code in place of backticks, and no row is empty", async (it) => {
  await it.open("?example=tiling&pipeline=cse");
  await it.field("Passes to run").fill("canonicalise");
  await shows(it.diagnostics.locator("code"), "canonicalize");
  await it.paste(
    "func.func @f(%x: i32) -> f32 {\n  %y = arith.addf %x, %z : f32\n  return %y : f32\n}",
  );
  await it.field("Passes to run").fill("cse");
  await shows(it.diagnostics, "%x");
  for (const text of await it.diagnostics.locator("li p").allTextContents())
    assert.match(text, /^[^`]+$/);
});
