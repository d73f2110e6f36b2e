import assert from "node:assert/strict";
import { shows } from "./playground";
import { check } from "./site";

const LAYER = "?example=dense_layer";

check("a schedule's ops are steps, and one click makes it one's own to edit", async (it) => {
  await it.open(LAYER);
  await it.selectStep("cpu-schedule");
  await it.passes.getByText("tile_using_forall", { exact: true }).click();
  await shows(it.ir.locator(".diff-added"), "scf.forall");
  await it.button("Edit the schedule").click();
  const editor = it.page.getByRole("textbox", { name: "Rewrites" });
  await shows(editor, "%matmul.rows = transform.param.constant");
  await it.isAt("apply-rewrites");
  await it.compiled();
  assert(!(await it.steps()).includes("cpu-schedule"));

  await editor.locator(".cm-line", { hasText: "%matmul.rows =" }).getByText(/^\d+$/).dblclick();
  await it.page.keyboard.type("3");
  await it.compiled();
  await it.passes.getByText("annotate", { exact: true }).nth(1).click();
  await shows(it.ir.locator(".diff-added"), "cpu.rows = 3");
  await shows(it.results, /895/);
});

check("a run has its rates, its place under the roof, and a profile in the gutters", async (it) => {
  await it.open(LAYER);
  await shows(it.results.locator(".rates-line"), /GFLOP\/s.*GB\/s/);
  await it.page.getByRole("img", { name: /^Roofline: [\d.]+% of the peak/ }).waitFor();

  await it.button("Profile").click();
  await shows(it.page.getByRole("region", { name: "Profile" }), /take [\d.]+ cycles/);
  const source = it.page.getByRole("region", { name: "Program" }).locator(".heat span");
  await shows(source, /^\d\d\.\d%$/);
  await it.button("Show the loop").click();
  await shows(it.ir, "vfmadd");
  await shows(it.page.getByRole("region", { name: "Step" }).locator(".heat span"), "%");

  await it.editor.press("Enter");
  await source.first().waitFor({ state: "detached" });
});

check("Sweep searches a script's sizes, and applies a try as the pipeline", async (it) => {
  await it.open(`${LAYER}&results=sweep`);
  await it.button("Start the sweep").click();
  const tries = it.page.getByRole("table", { name: "Tries" });
  const third = tries.getByRole("row").filter({ hasText: "matmul.rows = " }).getByRole("button");
  await third.first().waitFor();
  await it.button("Stop the sweep").click();
  await third.first().click();
  await shows(it.passes, "set-script-sizes");
  await tries.getByRole("button", { pressed: true }).waitFor();

  await it.field("Input 1").fill("zeros");
  await tries.waitFor({ state: "detached" });
});
