// What holds for every page: it is accessible, and its first load is small.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { pages, seen } from "./pages";
import type { Playground } from "./playground";
import { check } from "./site";

const MAX_FIRST_LOAD = 1_000_000;

/** Only colours differ in the dark, so only their rules run twice. */
const SCHEMES = [
  ["light", {}],
  ["dark", { runOnly: ["color-contrast", "link-in-text-block"] }],
] as const;

async function seriousFaults(it: Playground, where: string): Promise<string[]> {
  const faults = [];
  for (const [colorScheme, rules] of SCHEMES) {
    await it.page.emulateMedia({ colorScheme });
    const options = JSON.stringify({ ...rules, resultTypes: ["violations"], preload: false });
    const found = await it.page.evaluate<axe.Result[]>(
      `axe.run(${options}).then((results) => results.violations)`,
    );
    for (const { id, impact, nodes } of found) {
      if (impact !== "serious" && impact !== "critical") continue;
      const places = nodes.slice(0, 4).map((it) => `${it.html}\n${it.failureSummary}`);
      faults.push(`${where}, ${colorScheme}: ${id}\n${places.join("\n")}`);
    }
  }
  return faults;
}

check("axe finds no serious fault on any page, light or dark", async (it) => {
  await it.page.addInitScript(axe.source);
  const faults = [];
  for (const { address, loaded, openings = [] } of await pages(it)) {
    await it.page.goto(address);
    await seen(it, loaded);
    faults.push(...(await seriousFaults(it, address)));
    for (const [opener, shown] of openings) {
      await (typeof opener === "string" ? it.button(opener).click() : opener(it));
      await seen(it, shown);
      faults.push(...(await seriousFaults(it, `${address} with ${shown}`)));
      await it.page.keyboard.press("Escape");
    }
  }
  assert(faults.length === 0, faults.join("\n\n"));
});

// Browsers ask for Brotli only over HTTPS and from their own machine.
for (const encoding of ["br", "gzip"] as const) {
  const name = `the first load is under 1 MB with ${encoding}`;
  if (process.env.LOWERDECK_WEB_DIR) {
    test(name, { skip: "$LOWERDECK_WEB_DIR need not hold the released page" });
    continue;
  }
  check(name, async (it) => {
    // Brotli makes each file smaller than gzip does, so one test of each page will do.
    const all = (await pages(it)).filter((page) => !page.hasExtras === (encoding === "gzip"));
    const network = await it.page.context().newCDPSession(it.page);
    await network.send("Network.enable");
    await network.send("Network.setCacheDisabled", { cacheDisabled: true });
    // The API's answers are never in Brotli.
    await it.page.setExtraHTTPHeaders({ "accept-encoding": `${encoding}, gzip` });
    const encodings = new Set();
    it.page.on("response", (response) => {
      if (response.url().endsWith(".wasm")) encodings.add(response.headers()["content-encoding"]);
    });
    let bytes = 0;
    network.on("Network.loadingFinished", (event) => (bytes += event.encodedDataLength));
    for (const { address, loaded } of all) {
      bytes = 0;
      await it.page.goto(address);
      await seen(it, loaded);
      await it.page.waitForLoadState("networkidle");
      // The wasm alone is more than this, so less would be a fault of the counting.
      assert(bytes > MAX_FIRST_LOAD / 4 && bytes < MAX_FIRST_LOAD, `${address}: ${bytes} bytes`);
    }
    assert.deepEqual([...encodings], [encoding]);
  });
}
