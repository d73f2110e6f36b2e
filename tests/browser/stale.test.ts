// What is shown after an edit is current, or is marked and cannot be applied.

import assert from "node:assert/strict";
import { type Playground, shows, SPIN, TWICE } from "./playground";
import { check } from "./site";

/** Compiles get no answer, until the function that this gives is called. */
async function hold(it: Playground): Promise<() => void> {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await it.page.route("**/compile/stream", (route) =>
    released.then(() => route.continue().catch(() => {})),
  );
  return release;
}

check("a fix for an earlier text cannot undo an edit", async (it) => {
  await it.open("?example=tiling");
  await it.paste(
    'func.func @f() {\n  %0 = linalg.init_tensor [4] : tensor<4xf32>\n  "my.op"() : () -> ()\n  return\n}\n',
  );
  const fix = it.diagnostics.locator(".fix").first();
  await fix.waitFor();
  const release = await hold(it);
  await it.editor.pressSequentially("// mine\n");
  await fix.and(it.page.locator(":disabled")).waitFor();
  release();
  await fix.click();
  await shows(it.notice, "Done");
  await shows(it.editor, "// mine");
});

check("a study is of the kernel as it has been edited", async (it) => {
  await it.open("?kernel=neg");
  await it.table();
  await it.editor.press("Control+End");
  await it.editor.pressSequentially("// edited");
  await it.page.locator(".run.stale").waitFor();
  const ran = it.page.waitForResponse((got) =>
    /edited.*"run"/.test(got.request().postData() ?? ""),
  );
  const plotted = it.page.waitForRequest("**/v1/plot");
  await it.button("Plot").click();
  await Promise.all([ran, plotted]);
  await it.results.locator(".study:not([inert]) .uplot").first().waitFor();
  await it.field("Input 1").fill("[5]");
  await it.page.locator(".study[inert]").waitFor();
});

check("a run with a NaN is current, and one with another zero is not", async (it) => {
  await it.open("?kernel=neg");
  await it.run("[nan, 1]");
  assert.equal((await it.table())[0]?.[1], "-1.0");
  await it.run("[0.0]");
  assert.deepEqual(await it.table(), [["-0.0"]]);
  await it.field("Input 1").fill("[-0.0]");
  await it.page.locator(".run.stale").waitFor();
});

check("a double click on Run runs", async (it) => {
  await it.openText(SPIN);
  await it.field("Input 1").fill("false");
  const release = await hold(it);
  await it.button("Run").dblclick();
  release();
  assert.deepEqual(await it.table(), [["false"]]);
});

check("a program that is continued from LLVM's dialect still runs", async (it) => {
  const source = `func.func @f(%x: tensor<3xi32>) -> tensor<3xi32> {
  %y = arith.muli %x, %x : tensor<3xi32>
  return %y : tensor<3xi32>
}`;
  await it.openText(source);
  await it.passes
    .getByText(/^convert-(func-)?to-llvm$/)
    .first()
    .click();
  await shows(it.ir, "llvm.func");
  await it.button("Continue from here").click();
  await shows(it.editor, "llvm.func");
  await it.compiled();
  await it.run("[2, 3, 4]");
  assert.deepEqual(await it.table(), [["4", "9", "16"]]);
});

check("an earlier text's step cannot be continued", async (it) => {
  await it.openText(TWICE, "cse");
  await it.selectStep("cse");
  await it.editor.pressSequentially("oops ");
  await shows(it.diagnostics, "error");
  assert(await it.button("Continue from here").isDisabled());
  assert(await it.button("Make a test").isDisabled());
});

check("a lesson takes a helper, and its verdict ends with an edit", async (it) => {
  await it.page.goto("learn");
  await it.page.locator(".syllabus a").first().click();
  const answer = it.field("Your answer").last();
  await it.paste(
    `func.func @square(%x: i32) -> i32 {
  %y = arith.muli %x, %x : i32
  return %y : i32
}
func.func @sum_of_squares(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %sum = scf.for %i = %zero to %n step %one iter_args(%so_far = %zero) -> (i32) : i32 {
    %k = arith.addi %i, %one : i32
    %square = func.call @square(%k) : (i32) -> i32
    %next = arith.addi %so_far, %square : i32
    scf.yield %next : i32
  }
  return %sum : i32
}`,
    answer,
  );
  await it.button("Check").last().click();
  await shows(it.page.getByRole("status"), "Solved.");
  await answer.pressSequentially("oops");
  await shows(it.page.getByRole("status"), "Changed since it was checked.");
});
