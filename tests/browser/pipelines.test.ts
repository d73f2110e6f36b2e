// Finding the right passes: the assistant, the editor, and taking a pipeline elsewhere.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { shows, texts, TWICE } from "./playground";
import { check } from "./site";

const LOOP = `func.func @f(%m: memref<8xf32>, %x: f32) {
  affine.for %i = 0 to 8 {
    affine.store %x, %m[%i] : memref<8xf32>
  }
  return
}`;

/** Valid, and a crash in `expand-strided-metadata`. */
const CRASH = `func.func @f(%v: memref<?xi32>, %n: index) -> memref<?x?xi32> {
  %m = memref.expand_shape %v [[0, 1]] output_shape [%n, %n] : memref<?xi32> into memref<?x?xi32>
  return %m : memref<?x?xi32>
}`;

check("a fix shows the passes that it adds, and one click makes the run work", async (it) => {
  await it.openText(TWICE, "--cse --convert-func-to-llvm");
  await it.run("1");
  await shows(it.results.locator(".excerpt .diff-added"), "to-llvm");
  await it.results.locator(".fix").first().click();
  assert.deepEqual(await it.table(), [["3"]]);
});

check("a fix to the source is shown as a diff, and can be undone", async (it) => {
  await it.openText(TWICE, "--cse");
  const fix = { label: "Mend it", source: TWICE.replace("xori", "andi") };
  const diagnostics = [{ severity: "error", message: "wrong", fix }];
  const done = { id: "", status: "error", toolchain: "", pipeline: "", steps: [], diagnostics };
  const body = `${JSON.stringify({ done })}\n`;
  await it.page.route("**/compile/stream", (route) => route.fulfill({ body }), { times: 1 });
  await it.button("Generic").click();
  await shows(it.diagnostics.locator(".diff-added"), "arith.andi");
  await it.button("Mend it").click();
  await shows(it.ir, "arith.andi");
  await it.button("Undo").click();
  await shows(it.editor, "arith.xori");
});

check("what can run here has previews, and a pass of it is applied", async (it) => {
  await it.openText(LOOP, "--cse --symbol-dce");
  await it.selectStep("parse");
  await it.button("What can run").click();
  const pass = it.page.getByRole("group", { name: "lower-affine", exact: true });
  await pass.waitFor();
  if ((await pass.getAttribute("open")) === null) await pass.locator("summary").press("Enter");
  await shows(pass.locator(".diff-added"), "scf.for");
  await pass.getByRole("button", { name: "Insert it here" }).click();
  await it.isAt("lower-affine");
  await shows(it.ir.locator(".diff-removed"), "affine.for");
  assert.match(await it.field("Passes to run").inputValue(), /lower-affine\W+cse\W+symbol-dce/);
});

check("passes are searched, added, set up, moved and switched off", async (it) => {
  await it.openText(LOOP, "--lower-affine");
  await it.button("Edit").click();
  await it.field("Search all passes").fill("tile affine loop");
  await it.button("Add affine-loop-tile").click();
  await it.button("Move affine-loop-tile up").press("Enter");
  await it.button("Options of affine-loop-tile").click();
  await it.field("tile-size").fill("2");
  await it.field("tile-size").press("Enter");
  await it.isAt("affine-loop-tile");
  await shows(it.ir, "step 2");
  const link = it.page.getByRole("heading").getByRole("link");
  assert.equal(await link.getAttribute("href"), "passes/affine-loop-tile");

  await it.field("Run lower-affine").uncheck();
  await it.page.reload();
  await it.compiled();
  assert.deepEqual(await texts(it.page.locator(".pass a")), ["affine-loop-tile", "lower-affine"]);
  assert.deepEqual(await it.steps(), ["source", "parse", "affine-loop-tile"]);
  await it.field("Run lower-affine").check();
  await shows(it.passes, "lower-affine");
});

check("the name of a pass is completed", async (it) => {
  await it.openText(LOOP, "--cse");
  const text = it.field("Passes to run");
  await text.press("End");
  await text.pressSequentially(" --lower-aff");
  await shows(it.page.getByRole("listbox", { name: "Completions" }), "lower-affine");
  await text.press("Tab");
  assert.equal(await text.inputValue(), "--cse --lower-affine");
  await shows(it.ir, "scf.for");
});

check("plain is a choice, and a pipeline may end in it or in auto", async (it) => {
  await it.openText(TWICE);
  await it.pick("Pipeline", "plain");
  await it.run("1");
  assert.deepEqual(await it.table(), [["3"]]);
  const text = it.field("Passes to run");
  await text.fill("cse,");
  await text.pressSequentially("au");
  await shows(it.page.getByRole("listbox", { name: "Completions" }), "auto");
  await text.press("Tab");
  assert.equal(await text.inputValue(), "cse,auto");
  await text.fill("builtin.module(cse,plain)");
  await it.button("Edit").click();
  await shows(it.page.getByRole("list", { name: "Pipeline's passes" }), "to-llvm");
});

check(
  "the command is one that a shell reads, and names what mlir-opt lacks",
  async (it) => {
    const passes = "canonicalize{disable-patterns='a b'}";
    await it.openText(LOOP, `--allow-unregistered-dialect -p "builtin.module(${passes})"`);
    await it.button("Generic").click();
    await shows(it.ir, '"affine.for"');
    await it.button("Export").click();
    await it.button("Copy as mlir-opt command").click();
    await shows(it.button("Copy as mlir-opt command"), "Copied");
    const command = await it.page.evaluate(() => navigator.clipboard.readText());
    const words = execFileSync("sh", ["-c", `printf '%s\\n' ${command}`], { encoding: "utf8" });
    assert.deepEqual(words.trim().split("\n").slice(2), [
      "--allow-unregistered-dialect",
      "--mlir-print-op-generic",
      `--pass-pipeline=builtin.module(${passes})`,
    ]);

    await it.open("?example=gelu");
    await it.button("Export").click();
    await shows(it.page.getByRole("group", { name: "Export" }), /Lowerdeck's own: .*kernel-fuse/);
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

check("an edit of a pasted command's passes keeps its flags as options", async (it) => {
  await it.openText(LOOP, "mlir-opt --mlir-print-op-generic --canonicalize --cse");
  await it.button("Edit").click();
  await it.page
    .getByRole("list", { name: "Pipeline's passes" })
    .getByRole("checkbox")
    .last()
    .click();
  await it.page.waitForURL(/generic=1/);
  await it.compiled();
  await shows(it.ir, '"affine.for"');
});

check("a crash offers its reproducer", async (it) => {
  await it.openText(CRASH, "--cse");
  await it.field("Passes to run").fill("--cse --expand-strided-metadata");
  const download = it.page.waitForEvent("download");
  await it.diagnostics.getByRole("link", { name: "Download the reproducer" }).click();
  const zip = fs.readFileSync(await (await download).path(), "latin1");
  assert.match(zip, /^PK.*reproducer/s);
});
