// The main flows in Firefox.

import assert from "node:assert/strict";
import { titled } from "./browse";
import { shows, TWICE } from "./playground";
import { pin } from "./shared";
import { check, useFirefox } from "./site";

useFirefox();

check("type, run, step, share, review and look up", async (it) => {
  await it.open("?kernel=neg&in1=[1, 2]");
  assert.deepEqual(await it.table(), [["-1.0", "-2.0"]]);
  await it.editor.click();
  await it.editor.press("Control+a");
  await it.editor.pressSequentially(TWICE.replaceAll("\n", " "));
  await it.page.getByRole("heading", { name: "@twice" }).waitFor();
  await it.run("5");
  assert.deepEqual(await it.table(), [["15"]]);
  await it.selectStep("convert-arith-to-llvm");
  await it.button("Diff").click();
  await shows(it.ir.locator(".diff-added"), "llvm.add");

  await it.button("Share").click();
  await it.page.goto(`${await it.field("Link").inputValue()}&lines=2`);
  await pin(it, "Why twice?");
  await shows(it.page.locator(".pinned"), "Why twice?");
  await it.page.goto("./");
  await shows(it.editor, "@twice");
  await it.page.goto("ops/arith.addi");
  await titled(it.page, "arith.addi");
});
