// Follows docs/tutorial.md. With $PICTURES, it takes the manual's pictures on the way.

import assert from "node:assert/strict";
import fs from "node:fs";
import { type Playground, shows } from "./playground";
import { pin } from "./shared";
import { check } from "./site";

async function picture(it: Playground, name: string): Promise<void> {
  if (!process.env.PICTURES) return;
  await it.page.waitForLoadState("networkidle");
  await it.page.waitForTimeout(500);
  await it.page.screenshot({ path: `docs/pictures/${name}.png` });
}

check(
  "the tutorial leads from a paste to a link",
  async (it) => {
    await it.open();
    await it.table();
    await picture(it, "playground");
    await it.paste(fs.readFileSync("docs/tutorial.md", "utf8").split(/```(?:mlir\n)?/)[1]!);
    await it.page.getByRole("heading", { name: "@twice" }).waitFor();
    await it.run("[1, 2, 3, 4]");
    assert.deepEqual(await it.table(), [["2.0", "8.0", "18.0", "32.0"]]);
    await it.page.getByText("checked", { exact: true }).waitFor();
    await picture(it, "run");

    await it.pick("Pipeline", "custom");
    await it.field("Passes to run").fill("cse, auto");
    await it.compiled();
    await it.run();
    await it.table();
    await it.selectStep("cse");
    await it.button("Diff").click();
    await shows(it.ir.locator(".diff-removed"), "arith.mulf");
    await picture(it, "diff");

    await it.ir.getByText("arith.addf").last().click();
    await it.selectStep("emit-assembly");
    await shows(it.ir.locator(".related"), /add[sp]s/);

    await it.selectStep("cse");
    await it.button("Share").click();
    await it.field("Lines").fill("3");
    await it.field("Lines").press("Enter");
    await pin(it, "Is this the one that stays?");
    await shows(it.field("Notes"), "Is this the one that stays?");
    await it.page.goto(
      (await it.page.getByRole("link", { name: "Open", exact: true }).getAttribute("href"))!,
    );
    await shows(it.page.locator(".pinned"), "Is this the one that stays?");
    await picture(it, "link");
  },
  { viewport: { width: 1280, height: 720 } },
);
