// The pages of records, and the search that leads to them.

import assert from "node:assert/strict";
import { indexed, inSight, link, section, titled } from "./browse";
import { shows } from "./playground";
import { check } from "./site";

check("an op's page has its parts, and leads to its traits and back", async ({ page }) => {
  await indexed(page);
  await page.goto("ops/tensor.empty");
  await shows(section(page, "Operands"), /dynamicSizes\s*Variadic<Index>/);
  await shows(section(page, "Results"), "AnyRankedTensor");
  await shows(section(page, "Assembly format"), "$dynamicSizes");
  await shows(section(page, "Declaration"), "def Tensor_EmptyOp");
  await link(section(page, "Interfaces"), "ReifyRankedShapedTypeOpInterface").waitFor();
  await link(section(page, "Traits"), "Pure").click();
  await titled(page, "Pure");
  await page.getByLabel("Filter", { exact: true }).fill("TENSOR empty");
  await page.reload();
  await link(page, "tensor.empty").click();
  await link(page.getByRole("navigation", { name: "On this page" }), "Declaration").click();
  await inSight(section(page, "Declaration").getByRole("heading"));
});

check("an example opens in the playground, and parses there", async (it) => {
  await it.page.goto("ops/tensor.cast");
  await link(it.page, "Open in the playground").click();
  await shows(it.editor, "tensor.cast");
  await shows(it.passes, "parse");
  await it.page.goBack();
  await titled(it.page, "tensor.cast");
});

check("the lists lead to dialects, types, attributes and interfaces", async ({ page }) => {
  await page.goto("kernels");
  await link(page, "Browse").click();
  await link(page, "gpu").click();
  await link(section(page, "Ops"), "gpu.launch").click();
  await shows(section(page, "Regions"), "body");
  for (const [list, name, part, text] of [
    ["Types", "llvm.ptr", "Parameters", "addressSpace"],
    ["Attributes", "arith.fastmath", "Declaration", "Arith_FastMathAttr"],
    ["Interfaces", "LoopLikeOpInterface", "Methods", "getLoopRegions"],
  ] as const) {
    await link(page.getByRole("navigation", { name: "Codebase" }), list).click();
    await titled(page, list);
    await page.reload();
    await link(page, name).click();
    await shows(section(page, part), text);
  }
});

check("every kind of pass has a page", async ({ page }) => {
  await page.goto("passes");
  await link(page, "canonicalize").click();
  await shows(section(page, "Options"), "max-iterations");
  await shows(section(page, "Declaration"), "canonicalize");
  await page.goto("passes/tosa-to-linalg");
  await shows(section(page, "In a pipeline"), "func.func(tosa-to-linalg)");
  await page.goto("passes/sparsifier");
  await shows(section(page, "Options"), "enable-runtime-library");
  await page.goto("passes/kernel-fuse");
  await shows(section(page, "In a pipeline"), "Lowerdeck's own");
});

check("an unknown name stays text, and gets similar ones", async ({ page }) => {
  await page.goto("ops/tensor.emty");
  await shows(page.getByRole("alert"), "tensor.emty");
  await link(page, "tensor.empty").waitFor();
  await page.goto(`ops/${encodeURIComponent("<img src=x>%")}`);
  await titled(page, "<img src=x>%");
});

check("the search groups its results, and the arrows move through them", async ({ page }) => {
  await page.goto("dialects");
  await titled(page, "Dialects");
  const selected = page.getByRole("option", { selected: true }).locator("code");
  await page.keyboard.press("/");
  await page.keyboard.type("TensorOps.td");
  await shows(page.getByRole("group", { name: "Files" }), "Tensor/IR/TensorOps.td");
  await page.keyboard.press("Escape");
  await page.keyboard.press("/");
  await page.keyboard.type("tensor.e");
  await page.locator(".found[aria-busy=false]").waitFor();
  const second = await page.getByRole("option").nth(1).locator("code").innerText();
  await page.keyboard.press("ArrowDown");
  await shows(selected, second);
  await page.keyboard.press("Enter");
  await titled(page, second);
  assert.equal(await page.getByRole("dialog").count(), 0);
});

check("a page says that the index is being built, and which files failed", async ({ page }) => {
  const problems = [{ file: "team/Broken.td", line: 3, message: "expected '{'" }];
  const status = { ready: false, building: true, error: null, files: 0, records: 0, ops: 0 };
  await page.route("**/api/v1/index", (route) => route.fulfill({ json: { ...status, problems } }));
  let finish = () => {};
  const built = new Promise<void>((resolve) => (finish = resolve));
  await page.route("**/api/v1/dialects", (route) => built.then(() => route.continue()));
  await page.goto("dialects");
  await shows(page.getByRole("status"), "The index is being built");
  finish();
  await link(page, "tensor").waitFor();
  await page.getByText("1 problem").click();
  await link(page, "team/Broken.td:3").waitFor();
});
