// A phone and a small laptop.

import assert from "node:assert/strict";
import { file, indexed, lineOf, TENSOR_HEADER, TENSOR_TD } from "./browse";
import { pages, seen } from "./pages";
import { type Playground, shows, TWICE } from "./playground";
import { link } from "./shared";
import { check } from "./site";

const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** Controls that lie beside the window, and that no scrolling of a part brings into it. */
const OFF_SCREEN = `[...document.querySelectorAll("button, select, input")].filter((it) => {
  const { left, right, width } = it.getBoundingClientRect();
  return width > 0 && !it.closest("table, .about") && (left < -1 || right > document.documentElement.clientWidth + 1);
}).map((it) => it.outerHTML.slice(0, 150))`;

const CUT_OFF = `[...document.querySelectorAll(".status, .timing, button, h2, label, .picker span")]
  .filter((it) => it.clientWidth > 1 && it.scrollWidth > it.clientWidth + 1).map((it) => it.outerHTML.slice(0, 150))`;

async function onEveryPage(it: Playground, faults: string[]): Promise<void> {
  const found = [];
  for (const { address, loaded } of await pages(it)) {
    await it.page.goto(address);
    await it.page.locator(loaded).first().waitFor({ state: "attached" });
    for (const script of faults) {
      found.push(
        ...(await it.page.evaluate<string[]>(script)).map((html) => `${address}: ${html}`),
      );
    }
  }
  assert.deepEqual(found, []);
}

check("on a phone no button lies off the screen", (it) => onEveryPage(it, [OFF_SCREEN]), PHONE);

check("at 1280 px no label is cut off", (it) => onEveryPage(it, [OFF_SCREEN, CUT_OFF]), {
  viewport: { width: 1280, height: 720 },
});

check(
  "on a phone a diff is one column, and a tap follows the op under it",
  async (it) => {
    await it.page.goto(
      `s/${await link(it, { source: TWICE, pipeline: "cse" })}?step=2&view=diff&split=1`,
    );
    await seen(it, ".viewer .diff-removed");
    assert.equal(await it.page.locator(".ir-view.split").count(), 0);
    await it.open("?kernel=neg&step=expand-template");
    await it.ir.getByText("tf.Neg").first().tap();
    await shows(it.page.locator(".trail"), "tf.Neg");
  },
  PHONE,
);

check(
  "a tap on a name leads to its uses",
  async (it) => {
    await indexed(it.page);
    const line = await lineOf(it.page, TENSOR_TD, /^def Tensor_EmptyOp/);
    await it.page.goto(`browse/${TENSOR_TD}#L${line}`);
    await file(it.page, TENSOR_TD)
      .locator(".anchored")
      .getByRole("link", { name: "Tensor_Op" })
      .tap();
    await it.page.getByRole("link", { name: "Show uses" }).tap();
    await shows(it.page.getByRole("region", { name: "Uses" }), "Tensor_CastOp");
    await it.page.goto(`browse/${TENSOR_HEADER}`);
    await seen(it, ".cm-line");
    assert.deepEqual(await it.page.evaluate(OFF_SCREEN), []);
  },
  PHONE,
);
