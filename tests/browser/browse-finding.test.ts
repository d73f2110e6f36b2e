// From a name to what was generated for it.

import assert from "node:assert/strict";
import { file, hoverCard, indexed, inSight, lineOf, TENSOR_HEADER } from "./browse";
import { shows } from "./playground";
import { check } from "./site";

check("an inherited operand lights its accessor in that op's class", async (it) => {
  await indexed(it.page);
  await it.page.goto("ops/arith.muli");
  await it.page
    .locator("tr", { hasText: "getLhs()" })
    .getByRole("link", { name: /^\$lhs/ })
    .click();
  await inSight(file(it.page, "ArithOps.h.inc").locator(".lit"), "getLhs");
  await shows(it.page.locator(".context-bar"), "MulIOp");
});

check("the outline finds a member anywhere, and folding goes by class", async (it) => {
  await indexed(it.page);
  await it.page.goto("browse/mlir/Dialect/LLVMIR/LLVMOps.h.inc");
  await it.field("Filter the outline").fill("getCallee");
  await shows(it.field("Outline").getByRole("link"), /^CallOp::getCallee$/);
  await it.page.goto(
    `browse/${TENSOR_HEADER}#L${await lineOf(it.page, TENSOR_HEADER, /^class CastOp :/)}`,
  );
  await file(it.page, TENSOR_HEADER).press("Control+Alt+[");
  const folded = it.page.locator(".cm-line", { has: it.page.locator(".cm-foldPlaceholder") });
  await folded
    .filter({ hasText: /^class / })
    .nth(2)
    .waitFor();
});

check("search finds generated members, and forgets its scope", async (it) => {
  await indexed(it.page);
  await it.page.goto("kernels");
  await it.button("Search").click();
  await it.button("Passes").click();
  await it.page.keyboard.press("Escape");
  await it.button("Search").click();
  await it.field("Name to find").fill("getDynamicSizes");
  await shows(it.page.getByRole("option"), "EmptyOp::getDynamicSizes");
});

check("builtin types have cards", async (it) => {
  await indexed(it.page);
  await it.openText("func.func private @f(\n  tensor<*xi1>,\n  bf16)", "cse");
  await shows(await hoverCard(it.editor.getByText("bf16")), /bfloat16/i);
  await shows(await hoverCard(it.editor.getByText("tensor").first()), /unknown dimensions/);
});

check("the filter of kernels takes a name however it is spelled", async (it) => {
  for (const filter of ["AddV2", "tf.AddV2", "add v2", "add_v2.mlir.tmpl", "addv2 F3"]) {
    await it.page.goto(`kernels?filter=${filter}`);
    await shows(it.page.locator("tbody tr"), "add_v2");
    assert.equal(await it.page.getByText("No kernel matches").count(), 0);
  }
});
