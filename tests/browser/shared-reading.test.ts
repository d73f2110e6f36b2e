// A link has the playground's viewer: provenance, Find, explanations and the other views.

import assert from "node:assert/strict";
import { type Playground, shows, texts, TWICE } from "./playground";
import { CLIPBOARD, lineNumber, link } from "./shared";
import { check } from "./site";

const LOWER = { source: TWICE, pipeline: "--cse --convert-arith-to-llvm" };

const trail = (it: Playground) => it.page.getByRole("navigation", { name: "Provenance" });
const followed = (it: Playground) => it.ir.locator(".related:not(.picked)");

check("an op of a link is followed through its steps, apart from its chosen lines", async (it) => {
  await it.page.goto(`s/${await link(it, { source: TWICE.replace("xori", "muli") })}?step=1`);
  await it.ir.getByText("arith.muli").click();
  await lineNumber(it, 2).click();
  await shows(it.ir.locator(".picked"), "@twice");
  assert.deepEqual(await texts(followed(it)), ["%2 = arith.muli %0, %arg0 : i64"]);
  await trail(it).getByRole("button", { name: "llvm.mul" }).click();
  await shows(followed(it), "llvm.mul");
  await it.selectStep("emit-assembly");
  await it.page.reload();
  await shows(followed(it), "mul");
  await it.selectStep("source");
  await shows(followed(it), "%c = arith.muli");

  await it.page.keyboard.press("Escape");
  await followed(it).waitFor({ state: "detached" });
  for (const key of ["Control+Home", "ArrowDown", "Shift+Alt+Enter"]) await it.ir.press(key);
  await shows(followed(it), "%a = arith.addi");
});

check("provenance stops where today's compiler parts from the link", async (it) => {
  const id = await link(it, LOWER);
  // As if an upgrade had changed what the last pass does.
  const postData = JSON.stringify({ ...LOWER, pipeline: "--cse --convert-func-to-llvm" });
  await it.page.route(/v1\/compile$/, (route) => route.continue({ postData }));
  await it.page.goto(`s/${id}?step=1`);
  await it.ir.getByText("arith.xori").click();
  await shows(trail(it), "other IR from convert-arith-to-llvm on");
  assert.deepEqual(await it.steps(".on-trail"), ["source", "parse", "cse"]);

  await it.selectStep("convert-arith-to-llvm");
  await shows(it.ir, "llvm.xor");
  assert.equal(await followed(it).count(), 0);
  await it.ir.getByText("llvm.xor").click();
  await shows(trail(it).locator(".fault"), "cannot answer");
  assert.deepEqual(await it.steps(".on-trail"), []);
  await it.button("What can run").click();
  await shows(it.page.getByRole("alert"), "cannot answer");
});

check("a link is found in, explained and drawn on a server that compiles nothing", async (it) => {
  const id = await link(it, LOWER);
  const refusal = { status: 503, json: { error: "no worker is up" } };
  await it.page.route(/v1\/compile/, (route) => route.fulfill(refusal));
  await it.page.goto(`s/${id}?step=2&op=cse:3`);
  await shows(trail(it), "No worker is up.");
  await shows(it.ir, "arith.xori");
  await it.page.keyboard.press("Escape");

  const listed = await it.page.request.get("api/v1/passes?explained=true");
  const { passes } = (await listed.json()) as { passes: { name: string; explanation: string }[] };
  const { explanation } = passes.find(({ name }) => name === "cse")!;
  await shows(it.page.locator(".explanation"), explanation.replaceAll("`", ""));

  await it.passes.press("f");
  await it.page.keyboard.type("llvm.xor");
  await shows(it.page.locator(".course"), "from convert-arith-to-llvm to the end");
  await it.page.keyboard.press("Enter");
  await it.button("Graph").click();
  await it.page.reload();
  await shows(it.ir.locator(".followed"), "llvm.xor");
  await shows(it.page.locator(".graph .chosen"), "llvm.xor");
  await it.button("Dialects").click();
  await shows(it.page.getByRole("listitem", { name: "llvm" }).locator(".count"), "3");
});

check("what can run is listed on a link, with nothing that would change it", async (it) => {
  await it.page.goto(`s/${await link(it, LOWER)}?step=1&view=candidates`);
  await shows(it.page.locator(".candidates summary"), "cse");
  assert.equal(await it.button("Run it next").count(), 0);
});

check(
  "a reviewer sees the op and the text that the author was following, and so does Edit",
  async (it) => {
    await it.open("?example=hypot");
    await it.table();
    // The code for other shapes has the op too, until it is folded.
    await it.ir.getByText("math.sqrt").first().click();
    const course = await texts(trail(it).getByRole("listitem"));
    await it.button("Share").click();
    await it.page.goto(await it.field("Link").inputValue());
    assert.deepEqual(await texts(trail(it).getByRole("listitem")), course);
    assert.equal(await it.field("Find in all steps").inputValue(), "sqrt");
    await it.page.getByRole("link", { name: "Edit" }).click();
    await shows(it.editor.locator(".related"), "tf.Sqrt");
  },
  CLIPBOARD,
);
