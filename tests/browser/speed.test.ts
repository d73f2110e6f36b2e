// Times vary, so these tests compare what the page shows with what the server told it.

import assert from "node:assert/strict";
import { type Playground, shows } from "./playground";
import { check } from "./site";

interface Timed {
  source: string;
  tile_size?: number[];
  unroll_factors?: number[];
  run: {
    inputs: { shape: number[]; low?: number }[];
    repeat: number;
    threads?: number;
    checks?: boolean;
  };
  nanos: number;
}

/** Records each run with its median time, and whether two were ever open at once. */
async function record(it: Playground) {
  const seen = { runs: [] as Timed[], overlapped: false };
  let open = 0;
  await it.page.route("**/api/v1/compile", async (route) => {
    seen.overlapped ||= ++open > 1;
    const response = await route.fetch({ timeout: 0 });
    const trace = (await response.json()) as { run: { nanos: { median: number } } };
    seen.runs.push({ ...(route.request().postDataJSON() as Timed), nanos: trace.run.nanos.median });
    open--;
    await route.fulfill({ response });
  });
  return seen;
}

/** The page gives three digits. */
function reads(text: string | null | undefined, expected: number) {
  const [digits, prefix = ""] = text!.split(" ");
  const found = Number(digits) * 1000 ** ["", "k", "M", "G", "T"].indexOf(prefix);
  assert.ok(Math.abs(found / expected - 1) < 0.006, `${text} is not ${expected}`);
}

check("rates count the bytes read and written, beside a copy of as many", async (it) => {
  const { runs } = await record(it);
  await it.open("?kernel=less&elem_type=f64&threads=1&repeat=7");
  await it.table();
  await it.button("Speed").click();
  await shows(it.results, "With 6 elements, the time is mostly the call's overhead");
  assert.equal(runs.length, 1);

  await it.button("Run on large inputs").click();
  await shows(it.results, "of this machine's copy rate");
  assert.equal(await it.field("Input 1").inputValue(), "random:1024x1024");
  assert.equal(await it.field("Input 2").inputValue(), "random:1024");
  const bytes = 8 * 2 ** 20 + 8 * 1024 + 2 ** 20;
  await shows(it.results, `${bytes.toLocaleString("en")} bytes`);
  const [kernel, copy] = runs.slice(1) as [Timed, Timed];
  assert.match(copy.source, /tf\.Identity/);
  assert.deepEqual(copy.run, {
    inputs: [{ shape: [bytes / 8], fill: "ones" }],
    repeat: 7,
    threads: 1,
  });
  const cells = await it.results.locator(".rates td:not(.share)").allTextContents();
  reads(cells[0], (2 ** 20 * 1e9) / kernel.nanos);
  reads(cells[1], bytes / kernel.nanos);
  reads(cells[3], bytes / copy.nanos);
});

check("large inputs stay in a function's domain, also for one's own text", async (it) => {
  await it.open("?kernel=log");
  await it.editor.press("Control+End");
  await it.page.keyboard.insertText("// mine");
  await it.compiled();
  await it.run();
  await it.button("Speed").click();
  await it.button("Run on large inputs").click();
  await shows(it.results, "of this machine's copy rate");
  await it.button("Values").click();
  await shows(it.results.locator("dl"), /max1\.386.*NaNs0/);
});

check("a sweep times each point in turn, and a click applies the best", async (it) => {
  const seen = await record(it);
  await it.open("?kernel=neg&results=sweep&repeat=1");
  await it.button("Start the sweep").click();
  await shows(it.results, "24 of 24");
  const points = seen.runs.slice(1);
  const name = (point: Timed) => `tile ${point.tile_size![0]}, unroll ${point.unroll_factors![0]}`;
  assert.equal(new Set(points.map(name)).size, 24);
  assert.equal(seen.overlapped, false);
  for (const point of points) {
    assert.deepEqual(point.run.inputs[0]!.shape, [1024, 1024]);
    assert.equal(point.run.checks, false);
    const cell = it.results.getByTitle(`Apply ${name(point)}`);
    reads(await cell.textContent(), (8 * 2 ** 20) / point.nanos);
  }
  await shows(it.results.getByRole("img", { name: "GB/s by tile size" }), "unroll 8");

  const best = points.reduce((best, point) => (point.nanos < best.nanos ? point : best));
  await it.button("Apply the best").click();
  await it.page.waitForURL(/tile_size/);
  const applied = it.results.getByTitle(`Apply ${name(best)}`);
  assert.equal(await applied.getAttribute("aria-pressed"), "true");
  assert.equal(name(seen.runs.at(-1)!), name(best));
  const query = new URL(it.page.url()).searchParams;
  assert.equal(`tile ${query.get("tile_size")}, unroll ${query.get("unroll_factors")}`, name(best));
});

check("Stop ends a sweep and keeps its points", async (it) => {
  await it.open("?kernel=neg&results=sweep&repeat=1");
  await it.button("Start the sweep").waitFor();
  let passes = 2;
  await it.page.route("**/api/v1/compile", (route) => (passes-- > 0 ? route.continue() : null));
  await it.button("Start the sweep").click();
  await shows(it.results, "2 of 24");
  const aborted = it.page.waitForEvent("requestfailed", (sent) =>
    sent.postData()!.includes('"tile_size":[8192]'),
  );
  await it.button("Stop the sweep").click();
  await aborted;
  await it.button("Start the sweep").waitFor();
  assert.equal(await it.results.locator(".points button").count(), 2);
});
