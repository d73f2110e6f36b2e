// Texts that are not today's MLIR: logs, and old syntax.

import assert from "node:assert/strict";
import { shows, texts } from "./playground";
import { check } from "./site";

function dump(number: number, lines = 0): string {
  const padding = `    my.pad {text = "é \\"quoted\\""}\n`.repeat(lines);
  return `// -----// IR Dump After Pass${number} (pass-${number}) //----- //
module {
  my.func @f(%arg0: i32) {
    %0 = my.step${number} %arg0 : i32
${padding}    my.return %0 : i32
  }
}

`;
}

check("a pasted log opens as a trace, with diffs and values", async (it) => {
  await it.open();
  await it.paste([1, 2, 3].map((number) => dump(number)).join(""));
  await it.isAt("pass-1");
  assert.deepEqual(await it.steps(), ["pass-1", "pass-2", "pass-3"]);
  await it.selectStep("pass-2");
  await it.page.keyboard.press("d");
  await it.page.reload();
  assert.deepEqual(await texts(it.ir.locator(".diff-added")), ["%0 = my.step2 %arg0 : i32"]);
  await it.ir.locator(".diff-added").getByText("%0").click();
  await shows(it.ir.locator(".cm-line:has(.value-use)"), "my.return");
  await it.button("Close the log").click();
  await shows(it.editor, "tf.Sqrt");
});

check("a log of thousands of dumps stays out of the page and its storage", async (it) => {
  await it.open();
  const log = Array.from({ length: 3000 }, (_, number) => dump(number, 30)).join("");
  await it.drop("long.log", log.replaceAll("\n", "\r\n"));
  await shows(it.page.getByRole("region", { name: "Log" }), "3,000 dumps");
  await it.passes.press("End");
  await shows(it.ir, "my.step2999");
  await shows(it.ir, 'é \\"quoted\\"');
  await shows(it.selected, "pass-2999");
  assert.ok((await it.steps()).length < 300);
  const kept = () => JSON.stringify([location.href, history.state, localStorage]).length;
  assert.ok((await it.page.evaluate(kept)) < 1000);
});

check("an open log outlasts its trace", async (it) => {
  await it.open();
  await it.paste([1, 2, 3, 4, 5, 6].map((number) => dump(number)).join(""));
  await it.isAt("pass-1");
  const id = new URL(it.page.url()).searchParams.get("log");
  const gone = { status: 410, json: { error: "expired" } };
  await it.page.route(`**/traces/${id}/**`, (route) => route.fulfill(gone), { times: 1 });
  await it.selectStep("pass-6");
  await shows(it.ir, "my.step6");
});

check("a log that the server has dropped says what to do", async (it) => {
  const gone = { status: 410, json: { error: "expired" } };
  await it.page.route("**/traces/old", (route) => route.fulfill(gone));
  await it.page.goto("./?log=old&name=a.log");
  await shows(it.page.getByRole("region", { name: "Log" }), "Open its file again");
});

check("an upgrade of old syntax is shown as a diff from the source", async (it) => {
  await it.openText("func @f(%x: f32) -> f32 {\n  %y = addf %x, %x : f32\n  return %y : f32\n}");
  await it.selectStep("upgrade-syntax");
  await shows(it.ir.locator(".diff-removed"), "= addf");
  await shows(it.ir.locator(".diff-added"), "arith.addf");
});
