import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { hoverCard, indexed } from "./browse";
import { type Playground, shows } from "./playground";
import { check } from "./site";

const region = (it: Playground, name: string) => it.page.getByRole("region", { name, exact: true });
const lit = (within: Locator) => within.locator(".cm-line.related");
const answer = (it: Playground) => it.page.getByRole("textbox", { name: "Your answer" });
const query = (it: Playground) => new URL(it.page.url()).search;

const fontSize = (line: Locator) =>
  line.first().evaluate((element) => parseFloat(getComputedStyle(element).fontSize));

check("a stop lights its lines, is in the address, and opens in the playground", async (it) => {
  await it.page.goto("learn");
  await it.page.getByRole("link", { name: "Reading MLIR" }).click();
  await indexed(it.page);
  const op = lit(region(it, "Example 1")).getByText("arith.addf");
  await shows(await hoverCard(op), /floating point addition/i);
  assert.equal(await it.page.evaluate(() => scrollY), 0);
  const loop = region(it, "Example 3");
  await loop.getByRole("button", { name: "convert-scf-to-cf" }).click();
  await shows(lit(loop), "cf.cond_br");
  await it.page.reload();
  await shows(lit(loop), "cf.cond_br");
  await loop.getByRole("link", { name: "Open in the playground" }).click();
  await it.isAt("convert-scf-to-cf");
  await it.run();
  assert.deepEqual(await it.table(), [["10"]]);
});

check("all steps of an example open over the lesson, to follow an op through", async (it) => {
  await it.page.goto("learn/reading-mlir?example=3");
  const loop = region(it, "Example 3");
  await loop.getByRole("button", { name: "convert-scf-to-cf" }).click();
  await loop.getByRole("button", { name: "All steps" }).click();
  const viewer = it.page.getByRole("dialog", { name: "All steps" });
  await it.isAt("convert-scf-to-cf");
  await viewer.locator(".cm-line").getByText("cf.cond_br").click();
  await it.selectStep("parse");
  await shows(lit(viewer), "scf.for");
  await it.page.keyboard.press("Escape");
  await lit(viewer).first().waitFor({ state: "detached" });
  assert(await viewer.isVisible());
  await it.page.keyboard.press("Escape");
  await viewer.waitFor({ state: "detached" });
  await shows(lit(loop), "cf.cond_br");
});

check("an answer is checked, and the draft and the progress outlast the page", async (it) => {
  await it.page.goto("learn");
  await it.page.getByRole("link", { name: "Reading MLIR" }).click();
  const exercise = region(it, "Exercise 1");
  await it.button("Check").click();
  await shows(exercise, "the result is 3, and should be 14");

  await answer(it).press("Control+a");
  await answer(it).press("Delete");
  await it.page.keyboard.insertText(`func.func @by_formula(%n: i32) -> i32 {
    %c1 = arith.constant 1 : i32
    %c6 = arith.constant 6 : i32
    %next = arith.addi %n, %c1 : i32
    %odd = arith.addi %n, %next : i32
    %pair = arith.muli %n, %next : i32
    %all = arith.muli %pair, %odd : i32
    %sum = arith.divui %all, %c6 : i32
    return %sum : i32
  }`);
  await it.page.reload();
  await it.button("Start over").click();
  await shows(answer(it), "sum_of_squares");
  await it.button("Bring my text back").click();
  await shows(answer(it), "by_formula");
  await answer(it).press("Control+Enter");
  await shows(exercise.getByRole("status"), "Solved");

  await it.page.goBack();
  await shows(it.page.getByRole("main"), "1 of 13 done");
  await shows(it.page.locator(".syllabus .done"), "Reading MLIR");
});

check("presenting enlarges the IR, and the arrows go on through the examples", async (it) => {
  await it.page.goto("learn/reading-mlir");
  const [first, second] = [region(it, "Example 1"), region(it, "Example 2")];
  const small = await fontSize(lit(first));
  await it.button("Present").click();
  await it.page.keyboard.press("ArrowRight");
  await shows(lit(first), "%arg0, %arg1");
  assert((await fontSize(lit(first))) > 1.5 * small);
  await it.page.keyboard.press("ArrowRight");
  assert.equal(query(it), "?example=2&stop=1&present=1");
  await it.page.reload();
  await shows(second, "expects different type");
  assert(await first.isHidden());
  await it.page.keyboard.press("Escape");
  await first.waitFor();
  await it.page.goBack();
  await first.waitFor({ state: "hidden" });
});

check("stops show a plot, a GPU's threads and generated C++", async (it) => {
  await it.page.goto("learn/quantization?example=2");
  await it.page.getByRole("img", { name: "error when rounded" }).locator("canvas").waitFor();
  await it.page.goto("learn/gpu?example=1&stop=4");
  await shows(region(it, "Example 1"), "simulated GPU");
  await region(it, "Example 1").locator("canvas").waitFor();
  await it.page.goto("learn/declaring-an-op?example=1&stop=2");
  await shows(lit(region(it, "Example 1")), "class GainOp");
  await region(it, "Example 1").getByRole("link", { name: "Open in the playground" }).click();
  await shows(it.page.getByRole("textbox", { name: "TableGen" }), "Audio_GainOp");
});

check("an example's rewrites come along to the playground", async (it) => {
  await it.page.goto("learn/linalg?example=2&stop=2");
  await shows(lit(region(it, "Example 2")), "tensor<12x1xf32>");
  await region(it, "Example 2").getByRole("link", { name: "Open in the playground" }).click();
  await it.isAt("apply-rewrites");
  await shows(it.ir, "tensor<12x1xf32>");
});

check("an address with no lesson leads back to the list", async (it) => {
  await it.page.goto("learn/<b>none");
  await shows(it.page.getByRole("alert"), "there is no lesson <b>none");
  await it.page.getByRole("link", { name: "All lessons" }).click();
  await shows(it.page.getByRole("main"), "0 of 13 done");
});
