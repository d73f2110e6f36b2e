// No action of the ODS playground or of a lesson loses text.

import assert from "node:assert/strict";
import { file, indexed, link } from "./browse";
import {
  elsewhere,
  endsWith,
  hasDrafts,
  noise,
  openDraft,
  secondTab,
  titles,
  typeAtEnd,
  typeOver,
} from "./drafts";
import { type Playground, shows } from "./playground";
import { check } from "./site";

const PING = `include "mlir/IR/OpBase.td"
def D : Dialect { let name = "d"; }
def D_PingOp : Op<D, "ping">;
`;

const source = (it: Playground) => file(it.page, "TableGen");
const answer = (it: Playground) => it.page.getByRole("textbox", { name: "Your answer" });
const tab = (it: Playground, name: string) =>
  link(it.page.getByRole("navigation", { name: "Codebase" }), name);

check("Back in the ODS playground keeps what was typed, and its Undo", async (it) => {
  await indexed(it.page);
  await it.page.goto("ods");
  await typeOver(source(it), PING);
  await shows(file(it.page, "Output"), "PingOp");
  await it.button("Definitions").click();
  await typeAtEnd(source(it), 'def D_PongOp : Op<D, "pong">;');
  await it.page.goBack();
  await it.page.getByRole("button", { name: "Declarations", pressed: true }).waitFor();
  await shows(source(it), "D_PongOp");
  await shows(file(it.page, "Output"), "PongOp");
  await hasDrafts(it, "D, D_PingOp, D_PongOp");
  await source(it).press("Control+z");
  await source(it).filter({ hasNotText: "D_PongOp" }).filter({ hasText: "D_PingOp" }).waitFor();
});

check("the ODS playground's tab, its examples and a quick reload lose nothing", async (it) => {
  await it.page.goto("ods");
  await typeOver(source(it), PING);
  await it.page.reload();
  await typeAtEnd(source(it), "// one");
  await tab(it, "ODS").click();
  await typeAtEnd(source(it), " two");
  await tab(it, "Traits").click();
  await tab(it, "ODS").click();
  await shows(source(it), "// one two");

  await link(it.page, "a rewrite").click();
  await shows(source(it), "Pat<");
  await source(it).press("Control+z");
  await shows(source(it), "// one two");
  await link(it.page, "an op").click();
  await shows(source(it), "GainOp");
  await typeAtEnd(source(it), "// changed");
  await openDraft(it, "D_PingOp");
  await shows(source(it), "// one two");
  assert.equal((await titles(it)).length, 2);
});

check("an ODS text that no address holds outlasts a reload, and says so", async (it) => {
  await it.page.goto("ods");
  await it.paste(PING + noise(240_000), source(it));
  await it.page.getByText("too long for the address").waitFor();
  await typeAtEnd(source(it), "// the end");
  await it.page.reload();
  await endsWith(source(it), "// the end");
  const other = await elsewhere(it.page.url(), it);
  await shows(other.diagnostics, "does not hold its text");
  assert.equal(await source(other).textContent(), "");
});

check("a lesson's answers outlast a second tab, and Start over with a reload", async (it) => {
  const second = await secondTab(it);
  for (const { page } of [it, second]) await page.goto("learn/reading-mlir");
  await typeOver(answer(it), "// the first attempt");
  await it.button("Start over").click();
  await typeOver(answer(second), "// the second attempt");
  await second.page.reload();
  await it.page.reload();
  await hasDrafts(it, "// the second attempt", "// the first attempt");
  await openDraft(it, "first");
  await it.page.reload();
  await shows(answer(it), "the first attempt");
});
