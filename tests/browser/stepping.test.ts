import assert from "node:assert/strict";
import { shows, TWICE } from "./playground";
import { check } from "./site";

const PASSES = "--cse --symbol-dce --convert-arith-to-llvm";

check("arrow keys step over folded passes, and Back returns", async (it) => {
  await it.openText(TWICE, PASSES);
  await it.selectStep("parse");
  await it.selectStep("cse");
  await shows(it.passes, "1 unchanged: symbol-dce");
  await it.page.keyboard.press("ArrowDown");
  await shows(it.ir, "llvm.xor");
  await it.page.keyboard.press("u");
  await it.page.keyboard.press("ArrowUp");
  await it.isAt("symbol-dce");
  await it.page.goBack();
  await it.isAt("parse");
});

check("a diff shows what a pass did, and no renumbering", async (it) => {
  await it.openText(TWICE, PASSES);
  await it.selectStep("cse");
  await it.page.keyboard.press("d");
  await shows(it.ir.locator(".diff-added"), "arith.ori");
  const lines = async (kind: string) =>
    (await it.ir.locator(kind).allTextContents()).map((line) => line.trim());
  assert.deepEqual(await lines(".diff-removed"), [
    "%1 = arith.addi %arg0, %arg0 : i64",
    "%3 = arith.ori %2, %1 : i64",
  ]);
  assert.deepEqual(await lines(".diff-added"), ["%2 = arith.ori %1, %0 : i64"]);
});

check("continue from here reaches the same IR, and can be undone", async (it) => {
  await it.openText(TWICE, PASSES);
  await it.selectStep("convert-arith-to-llvm");
  const last = await it.ir.textContent();
  await it.selectStep("cse");
  await it.button("Continue from here").click();
  await shows(it.editor, "%0 = arith.addi %arg0");
  assert.match(await it.field("Passes to run").inputValue(), /^builtin.module\(symbol-dce/);
  await it.compiled();
  await it.passes.press("End");
  await it.isAt("convert-arith-to-llvm");
  assert.equal(await it.ir.textContent(), last);

  await it.button("Undo").click();
  await shows(it.editor, "%b = arith.addi %x");
  assert.equal(await it.field("Passes to run").inputValue(), PASSES);
});

check("a template continues from its middle, and still runs", async (it) => {
  await it.open();
  await it.isAt("kernel-fuse");
  await it.button("Continue from here").click();
  await it.compiled();
  assert.equal(await it.field("Element type").count(), 0);
  await it.run("[3]", "[4]");
  assert.deepEqual(await it.table(), [["5.0"]]);
});

check("what auto chose can be edited, and LLVM's steps have colours", async (it) => {
  await it.openText(TWICE);
  await it.pick("Pipeline", "edit what auto chose");
  assert.match(await it.field("Passes to run").inputValue(), /to-llvm/);
  await it.compiled();
  await it.selectStep("translate-to-llvm-ir");
  await shows(it.ir.locator(".ir-op"), "xor");
  await it.selectStep("emit-assembly");
  await shows(it.ir.locator(".ir-op"), "ret");
});

check("a text is followed from step to step", async (it) => {
  await it.open();
  await shows(it.ir.locator(".followed"), /math.sqrt .* : f32/);
  await it.selectStep("kernel-vectorize");
  await shows(it.ir.locator(".followed"), /math.sqrt .* : vector</);
  await it.field("Find in all steps").fill("func.func");
  await shows(it.ir.locator(".followed"), "@Hypot_CPU_f32");
});

check("long lines wrap on request", async (it) => {
  await it.open("?example=matmul&step=one-shot-bufferize");
  const scroller = it.page.locator(".viewer .cm-scroller");
  const overflow = () => scroller.evaluate((box) => box.scrollWidth - box.clientWidth);
  await shows(it.ir, "linalg.matmul");
  assert.ok((await overflow()) > 0);
  await it.button("Wrap").click();
  await scroller.locator(".cm-lineWrapping").waitFor();
  assert.equal(await overflow(), 0);
});

check("an expired trace is compiled again", async (it) => {
  await it.openText(TWICE, PASSES);
  await it.selectStep("convert-arith-to-llvm");
  const gone = { status: 410, json: { error: "expired" } };
  await it.page.route("**/steps/1", (route) => route.fulfill(gone), { times: 1 });
  await it.selectStep("parse");
  await shows(it.notice, "compiled again");
  await shows(it.ir, "%3 = arith.ori");
});

check("a step of 50,000 lines scrolls and diffs with few of them in the page", async (it) => {
  const op = (n: number) => `  %v${n + 1} = arith.addi %v${n}, %v0 {n = ${n}} : i32\n`;
  const body = Array.from({ length: 50_000 }, (_, n) => op(n)).join("");
  const dead = "  %dead = arith.muli %v0, %v0 : i32\n";
  await it.openText(TWICE, "--cse");
  await it.drop(
    "long.mlir",
    `func.func @f(%v0: i32) -> i32 {\n${dead}${body}return %v50000 : i32}`,
  );
  await shows(it.page.locator(".about"), /50,00\d lines/);
  await it.compiled();
  await it.isAt("cse");

  const scroller = it.page.locator(".viewer .cm-scroller");
  for (const [share, attribute] of [
    [0.5, /n = 2501\d /],
    [1, /n = 49999 /],
  ] as const) {
    await scroller.evaluate((box, share) => box.scrollTo(0, box.scrollHeight * share), share);
    const line = it.ir.locator(".cm-line").filter({ hasText: attribute });
    await shows(line.locator(".ir-op"), "arith.addi");
    assert.ok((await it.page.locator(".cm-line").count()) < 600);
  }

  // Every value after the dead one is renumbered, which is no change.
  await it.button("Diff").click();
  await shows(it.ir.locator(".diff-removed"), "arith.muli");
  await shows(it.page.locator(".about"), "+0 −1");

  await it.page.reload();
  await shows(it.editor, "%dead");
});

check(
  "on a phone the IR is on the first screen, and nothing sticks out",
  async (it) => {
    await it.open();
    await shows(it.ir, "math.sqrt");
    await shows(it.page.locator(".explanation"), "It comes");
    const { y } = (await it.page.locator(".viewer").boundingBox())!;
    assert.ok(y > 200 && y < 500, `the IR starts at ${y}`);
    assert.equal(await it.page.evaluate(() => document.documentElement.scrollWidth), 390);
  },
  { viewport: { width: 390, height: 800 }, isMobile: true },
);
