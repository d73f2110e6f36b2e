// Bisect, reduce and test on the page, and the traces that a student reads.

import assert from "node:assert/strict";
import { type Playground, shows, texts, TWICE } from "./playground";
import { check } from "./site";

const STENCIL = `func.func @sweep(%a: memref<16x16xf32>) {
  affine.for %i = 1 to 16 {
    affine.for %j = 0 to 15 {
      %x = affine.load %a[%i - 1, %j + 1] : memref<16x16xf32>
      %y = affine.load %a[%i, %j] : memref<16x16xf32>
      %s = arith.addf %x, %y : f32
      affine.store %s, %a[%i, %j] : memref<16x16xf32>
    }
  }
  return
}`;

const CRASH = `${TWICE}func.func @f(%x: memref<?xi32>, %a: index) -> memref<?x?xi32> {
  %b = arith.addi %a, %a : index
  %y = memref.expand_shape %x [[0, 1]] output_shape [%a, %b] : memref<?xi32> into memref<?x?xi32>
  return %y : memref<?x?xi32>
}`;

async function openSharedAnswer(it: Playground): Promise<void> {
  await it.button("Share this answer").click();
  await it.page.locator(".study a[href*='/s/']").click();
  await it.page.getByRole("region", { name: "Answer" }).waitFor();
}

check("a pipeline that changes the answer is named unasked, and bisected", async (it) => {
  await it.openText(STENCIL, "cse,affine-loop-tile{tile-size=4},auto");
  await it.run();
  await shows(it.results.getByRole("alert"), "affine-loop-tile (step 3) changes the answer");
  await it.button("Show the pass").click();
  await it.isAt("affine-loop-tile");
  await shows(it.ir.locator(".diff-added"), "step 4");

  await it.button("Bisect").click();
  const first = it.page.getByRole("table", { name: "The first elements that differ" });
  assert.equal((await texts(first.getByRole("rowheader")))[0], "[2, 3]");
  await openSharedAnswer(it);
  await shows(it.page.getByRole("region", { name: "Answer" }), "changes the answer");
  await it.isAt("affine-loop-tile");
});

check(
  "a crash shows its backtrace, and one click makes it small",
  async (it) => {
    await it.openText(CRASH);
    await it.pick("Pipeline", "custom");
    await it.field("Passes to run").fill("cse,expand-strided-metadata");
    await shows(it.diagnostics.locator("details"), "ExpandShapeOp");
    await it.button("Reduce it").click();
    await shows(it.page.locator(".study .headline"), "to 4 lines and 1 pass");
    await it.button("Copy the bug report").click();
    const report = await it.page.evaluate(() => navigator.clipboard.readText());
    assert.match(report, /### Version[^]*mlir-opt input\.mlir[^]*expand_shape[^]*### Backtrace/);
    await it.button("Open the result").click();
    await shows(it.notice, "reduced program");
    assert.doesNotMatch((await it.editor.textContent())!, /twice|addi/);
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

check("a test is made of a step, and its checks are marked as one types", async (it) => {
  await it.openText(TWICE, "cse");
  await it.isAt("cse");
  await it.button("Make a test").click();
  await shows(it.editor, "arith.xori %[[ADDI_0]], %[[ARG_0]]");
  await shows(it.field("Test"), "The test passes: 1 RUN: line, 7 checks");
  const marks = it.page.locator(".source .checks span");
  assert.equal((await texts(marks)).join(""), "✓".repeat(8));

  await it.editor.getByText("CHECK-NEXT").nth(1).click();
  await it.editor.press("End");
  await it.editor.pressSequentially("x");
  await shows(it.field("Test"), "The test fails");
  assert.equal((await texts(marks)).join(""), "✕✓✓✓✕");
  await shows(it.field("Where it looked"), "scanning from here");
  await openSharedAnswer(it);
  await shows(it.field("Where it looked"), "arith.xori");
});

check("a template opens on its first change, by stage and folded", async (it) => {
  await it.open("?kernel=add_v2");
  await it.isAt("tf-broadcast");
  const stages = await texts(it.passes.locator(".stage > :first-child"));
  assert.deepEqual(stages, ["Tensors", "Buffers", "Loops", "LLVM dialect", "LLVM"]);
  await shows(it.ir, "work out the shapes");
  await it.field("Input 2").fill("[[1, 2, 3], [4, 5, 6]]");
  const fold = it.ir.getByRole("button", { name: "for shapes that differ" });
  await fold.waitFor();
  assert.doesNotMatch((await it.ir.textContent())!, /linalg\.generic/);
  await fold.click();
  await shows(it.ir, "linalg.generic");
  await it.open("?kernel=add_v2&step=last");
  await it.isAt("reconcile-unrealized-casts");
});

check("loose ops become a function in one click", async (it) => {
  await it.open("?example=tiling");
  await it.paste("```mlir\n%7 = arith.addi %5, %arg1 : i32\n```");
  await it.button("Put them in a function").click();
  await it.compiled();
  await it.run("2", "3");
  assert.deepEqual(await it.table(), [["5"]]);
});
