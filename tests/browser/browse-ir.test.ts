// From the playground into the browser, and back.

import assert from "node:assert/strict";
import {
  file,
  hoverCard,
  indexed,
  inSight,
  lineOf,
  link,
  section,
  TENSOR_HEADER,
  TENSOR_TD,
  titled,
  word,
} from "./browse";
import { shows } from "./playground";
import { check } from "./site";

const EMPTY = `func.func @fresh(%n: index) -> tensor<?xf32> {
  %0 = tensor.empty(%n) : tensor<?xf32>
  return %0 : tensor<?xf32>
}
async.func @later(%c: i1)
    -> !async.token {
  scf.if %c {
  } // a stray { in a comment
  return
}
`;

check("an op in a trace leads to its declaration, to an accessor, and Back", async (it) => {
  const { page } = it;
  await indexed(page);
  await it.openText(EMPTY, "cse");
  const card = await hoverCard(word(it.ir, "tensor.empty"));
  await shows(card, "dynamicSizes: Variadic<Index>");
  await link(card, "Open its page").click();
  await titled(page, "tensor.empty");

  const declared = await lineOf(page, TENSOR_TD, /^def Tensor_EmptyOp\b/);
  await link(page, "Tensor_EmptyOp").click();
  await inSight(file(page, TENSOR_TD).locator(".anchored"), "def Tensor_EmptyOp");
  assert.ok(page.url().endsWith(`/browse/${TENSOR_TD}#L${declared}`));

  await page.goBack();
  const start = await lineOf(page, TENSOR_HEADER, /^class EmptyOp : /);
  const accessor = await lineOf(page, TENSOR_HEADER, / getDynamicSizes\(\)/, start);
  await link(section(page, "Generated C++"), "getDynamicSizes").click();
  await inSight(file(page, TENSOR_HEADER).locator(".anchored"), "getDynamicSizes()");
  assert.ok(page.url().endsWith(`/browse/${TENSOR_HEADER}#L${accessor}`));

  await page.goBack();
  await inSight(link(section(page, "Generated C++"), "getDynamicSizes"));
  await page.goBack();
  await shows(it.ir, "tensor.empty");
  await shows(it.editor, "@fresh");
});

check("a bare name is of the enclosing op's dialect", async (it) => {
  await indexed(it.page);
  await it.openText(EMPTY, "cse");
  for (const code of [it.editor, it.ir]) {
    const returns = code.getByText("return", { exact: true });
    await shows(await hoverCard(returns.nth(0)), "func.return");
    await shows(await hoverCard(returns.nth(1)), "async.return");
  }
  await shows(await hoverCard(word(it.ir, "module")), "builtin.module");
});

check("Ctrl+click and Alt+Enter open an op's page", async (it) => {
  await indexed(it.page);
  await it.openText(EMPTY, "cse");
  await word(it.ir, "return").click({ modifiers: ["ControlOrMeta"] });
  await titled(it.page, "func.return");
  await it.page.goBack();
  await word(it.editor, "scf.if").click();
  await it.page.keyboard.press("Alt+Enter");
  await titled(it.page, "scf.if");
});

check("the editor completes the names of ops and of passes", async (it) => {
  await indexed(it.page);
  await it.open("?example=tiling");
  const option = (name: RegExp) => it.page.getByRole("option", { name }).first();
  await it.editor.press("Control+a");
  // Typed over coloured text, Chromium would try an inline style of its own, which is refused.
  await it.editor.press("Backspace");
  await it.page.keyboard.type("%0 = tensor.emp");
  await option(/^tensor\.empty/).click();
  await it.page.keyboard.type("\n// RUN: mlir-opt --one-shot-buf");
  await option(/^one-shot-bufferize/).click();
  assert.deepEqual(await it.editor.locator(".cm-line").allTextContents(), [
    "%0 = tensor.empty",
    "// RUN: mlir-opt --one-shot-bufferize",
  ]);
});

check("a slash opens the search, but not while typing", async (it) => {
  await indexed(it.page);
  await it.open();
  await it.editor.press("/");
  assert.equal(await it.page.getByRole("dialog").count(), 0);
  await it.ir.press("/");
  await it.page.keyboard.type("tensr empty");
  await it.page.keyboard.press("Enter");
  await titled(it.page, "tensor.empty");
});
