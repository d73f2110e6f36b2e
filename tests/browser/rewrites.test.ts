import assert from "node:assert/strict";
import { shows } from "./playground";
import { check } from "./site";

const SUBTRACT = "Pattern => replace op<tf.AddV2>(a: Value, b: Value) with op<tf.Sub>(b, a);";

check("one's own rewrites are a step, have errors in place, and are in the address", async (it) => {
  const editor = it.page.getByRole("textbox", { name: "Rewrites" });
  const messages = it.page.getByRole("log", { name: "Messages on the rewrites" });
  await it.open("?example=hypot&in1=3&in2=5");
  assert.equal(await editor.count(), 0);
  await it.button("Rewrites…").click();
  await shows(it.ir.locator(".diff-added"), "tf.Square");
  await it.compiled();

  await it.paste(`\n${SUBTRACT.replace("(b, a)", "(b, c)")}`, editor);
  await shows(messages.locator(".error .place"), /^2:/);
  await shows(editor.locator(".cm-lintRange-error"), "c");
  assert.equal(await it.diagnostics.textContent(), "");
  await shows(it.ir, "tf.Square");

  await it.paste(SUBTRACT, editor);
  await shows(it.ir.locator(".diff-added"), "tf.Sub");
  await it.pick("Language of the rewrites", "transform script");
  await shows(editor, "__transform_main");
  await it.pick("Language of the rewrites", "PDLL patterns");
  await it.page.reload();
  await shows(editor, SUBTRACT);
  assert.deepEqual(await it.table(), [["4.0"]]);

  await it.button("Close").click();
  await shows(it.results, "5.83");
});

check("a step says what its pass does, and why it comes here", async (it) => {
  await it.open();
  await shows(it.page.locator(".explanation"), /\w\. .+\.$/);
});
