// Reading one step: diffs, values and the graph.

import assert from "node:assert/strict";
import { shows, texts, TWICE } from "./playground";
import { check } from "./site";

const BRANCHES = `func.func @f(%c: i1, %x: i32) -> i32 {
  %r:2 = scf.if %c -> (i32, i32) {
    %a = arith.addi %x, %x : i32
    scf.yield %a, %a : i32, i32
  } else {
    %a = arith.muli %x, %x : i32
    scf.yield %a, %x : i32, i32
  }
  %s = arith.subi %r#0, %r#1 : i32
  return %s : i32
}`;

check("any two steps are diffed side by side, and their rows stay level", async (it) => {
  await it.openText(TWICE, "--cse --convert-arith-to-llvm");
  await it.selectStep("convert-arith-to-llvm");
  await it.button("Diff").click();
  await it.pick("Against", "1. parse");
  await shows(it.page.locator(".about"), "+3 −4");
  await it.button("Side by side").click();
  await it.page.setViewportSize({ width: 920, height: 700 });
  await it.button("Wrap").click();

  await it.page.reload();
  const before = it.page.getByRole("textbox", { name: "IR before" });
  assert.equal((await texts(before.locator(".diff-removed"))).length, 4);
  assert.match((await texts(it.ir.locator(".diff-added"))).join(), /llvm.add.*llvm.xor.*llvm.or/);
  const [left, right] = [before, it.ir].map((side) => side.getByText("return").boundingBox());
  assert.equal((await left)!.y, (await right)!.y);
});

check("a value lights its own definition and uses, and no namesake's", async (it) => {
  await it.openText(BRANCHES, "--symbol-dce");
  await it.selectStep("parse");
  const line = (text: string) => it.ir.locator(".cm-line", { hasText: text });
  await line("arith.muli").getByText("%2").click();
  await it.page.waitForURL(/value=/);
  await it.page.reload();
  await line("arith.muli").locator(".value-definition").waitFor();
  const users = it.ir.locator(".cm-line:has(.value-use)");
  assert.deepEqual(await texts(users), ["scf.yield %2, %arg1 : i32, i32"]);

  // By the keyboard: to the second operand of the subtraction.
  await it.ir.press("Control+Home");
  for (let down = 0; down < 9; down++) await it.ir.press("ArrowDown");
  await it.ir.press("End");
  for (let left = 0; left < 8; left++) await it.ir.press("ArrowLeft");
  await it.ir.press("Enter");
  await line("scf.if").locator(".value-definition").waitFor();
  assert.equal((await texts(it.ir.locator(".value-use"))).join(""), "%0#1");
});

check("a graph's node leads to its line, and its library comes late", async (it) => {
  const parts: string[] = [];
  await it.openText(TWICE, "--cse");
  it.page.on("request", (sent) => sent.url().endsWith(".js") && parts.push(sent.url()));
  await it.button("Graph").click();
  const graph = it.page.getByRole("group", { name: "Dataflow" });
  const nodes = await texts(graph.locator(".node text"));
  const ops = ["%0 arith.addi", "%1 arith.xori", "%2 arith.ori", "return", "%arg0 argument"];
  assert.deepEqual(nodes, ops);
  assert.equal(await graph.locator(".edge").count(), 6);
  assert.equal(parts.length, 1);

  await graph.getByRole("button", { name: "arith.xori" }).click();
  await shows(it.ir.locator(".related"), "arith.xori");
  const width = async () => (await graph.locator(".node").first().boundingBox())!.width;
  const before = await width();
  for (const key of ["+", "n", "Enter"]) await it.page.keyboard.press(key);
  await shows(it.ir.locator(".related"), "arith.ori");
  assert.ok((await width()) > before * 1.2);
});

check("a function that is too large for a graph is drawn in part, and says so", async (it) => {
  const op = (n: number) => `%v${n + 1} = arith.muli %v${n}, %v${n} : i32\n`;
  const body = Array.from({ length: 400 }, (_, n) => op(n)).join("");
  await it.openText(`func.func @f(%v0: i32) -> i32 {\n${body}return %v400 : i32}`, "--cse");
  await it.button("Graph").click();
  await shows(it.page.locator(".graph-slot"), "150 of 402 nodes");
  assert.equal((await texts(it.page.locator(".node text"))).length, 150);
});
