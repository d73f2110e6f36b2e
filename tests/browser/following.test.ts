// Seeing a lowering whole: provenance, finding and the chart of dialects.

import assert from "node:assert/strict";
import { shows, texts, TWICE } from "./playground";
import { check } from "./site";

check("an op is followed back to its source line, and on to assembly", async (it) => {
  let asked = 0;
  it.page.on("request", (sent) => sent.url().includes("/provenance") && asked++);
  await it.openText(TWICE.replace("xori", "muli"));
  await it.selectStep("parse");
  assert.equal(asked, 0);
  await it.ir.getByText("arith.muli").click();
  assert.deepEqual(await texts(it.editor.locator(".related")), ["%c = arith.muli %a, %x : i64"]);
  const trail = it.page.getByRole("navigation", { name: "Provenance" });
  await trail.getByRole("button", { name: "llvm.mul" }).click();
  await shows(it.ir.locator(".related"), "llvm.mul");
  assert.ok((await it.steps("[data-turn=changes]")).includes((await it.selected.textContent())!));
  await it.selectStep("emit-assembly");
  await shows(it.ir.locator(".related"), "mul");
  assert.equal(asked, 1);

  await it.page.reload();
  await shows(it.editor.locator(".related"), "arith.muli");
  await it.page.keyboard.press("Escape");
  await it.page.locator(".related").first().waitFor({ state: "detached" });
});

check("a line of the source is followed to the pass that removes it", async (it) => {
  await it.openText(TWICE.replace("  return", "  %e = arith.subi %d, %x : i64\n$&"), "--cse");
  await it.editor.getByText("arith.subi").click();
  await it.page.keyboard.press("Shift+Alt+Enter");
  await shows(it.passes.locator("[data-turn=goes]"), "cse");
  await it.selectStep("parse");
  await shows(it.ir.locator(".related"), "arith.subi");
});

check("a text is found in all steps, as a word or as a part of one", async (it) => {
  await it.openText(TWICE, "--cse --convert-arith-to-llvm");
  await it.selectStep("convert-arith-to-llvm");
  const course = it.page.getByRole("group", { name: "Where it is found" });
  await it.passes.press("f");
  await it.page.keyboard.type("xor");
  await shows(course, "from source to the end");
  await it.field("Whole word").check();
  await shows(course, "in no step");
  await it.field("Find in all steps").fill("llvm.xor");
  await shows(course, "from convert-arith-to-llvm to the end");
  await it.field("Find in all steps").fill("arith.xori");
  await shows(course, "from source, gone at convert-arith-to-llvm");
  assert.deepEqual(await it.steps(".on-trail"), ["source", "parse", "cse"]);
  await it.field("Find in all steps").press("Enter");
  await shows(it.ir.locator(".followed"), "%c = arith.xori");
});

check("the chart shows each dialect come and go, and a click goes there", async (it) => {
  await it.openText(TWICE, "--cse --convert-arith-to-llvm");
  await it.selectStep("convert-arith-to-llvm");
  await it.button("Dialects").click();
  const count = (name: string) => it.page.getByRole("listitem", { name }).locator(".count");
  await shows(count("llvm"), "3");
  assert.equal(await count("arith").textContent(), "");
  await it.page.locator(".columns").click({ position: { x: 5, y: 5 } });
  await it.isAt("parse");
  await shows(count("arith"), "4");
  assert.equal(await count("llvm").textContent(), "");
});
