// Times vary, so these tests compare what the page shows with what the server told it.

import assert from "node:assert/strict";
import { type Playground, shows } from "./playground";
import { check } from "./site";

interface Rate {
  bytes: number;
  nanos: number;
}

interface Point {
  tuning: { tile_size: number; unroll: number };
  rate: Rate;
}

/** Records the last line of each answer on a route. */
async function record<T>(it: Playground, route: string) {
  const answers: T[] = [];
  await it.page.route(`**/api/v1/${route}`, async (route) => {
    const response = await route.fetch({ timeout: 0 });
    answers.push(JSON.parse((await response.text()).trim().split("\n").at(-1)!) as T);
    await route.fulfill({ response });
  });
  return answers;
}

/** The page gives three digits. */
function reads(text: string | null | undefined, expected: number) {
  const [digits, prefix = ""] = text!.split(" ");
  const found = Number(digits) * 1000 ** ["", "k", "M", "G", "T"].indexOf(prefix);
  assert.ok(Math.abs(found / expected - 1) < 0.006, `${text} is not ${expected}`);
}

check("rates count the bytes read and written, beside a copy of as many", async (it) => {
  const traces = await record<{ done: { run?: { nanos: { median: number } } } }>(
    it,
    "compile/stream",
  );
  const runs = () => traces.flatMap(({ done }) => done.run ?? []);
  const speeds = await record<{ copy: Rate }>(it, "speed");
  await it.open("?kernel=less&elem_type=f64&threads=1&repeat=7");
  await it.table();
  await it.button("Speed").click();
  await shows(it.results, "With 6 elements, the time is mostly the call's overhead");
  assert.deepEqual([runs().length, speeds.length], [1, 0]);

  await it.button("Run on large inputs").click();
  await shows(it.results, "of this machine's copy rate");
  assert.equal(await it.field("Input 1").inputValue(), "random:1024x1024");
  assert.equal(await it.field("Input 2").inputValue(), "random:1024");
  const bytes = 8 * 2 ** 20 + 8 * 1024 + 2 ** 20;
  await shows(it.results, `${bytes.toLocaleString("en")} bytes`);
  const [kernel, { copy }] = [runs()[1]!.nanos.median, speeds[0]!];
  const cells = await it.results.locator(".rates td:not(.share)").allTextContents();
  reads(cells[0], (2 ** 20 * 1e9) / kernel);
  reads(cells[1], bytes / kernel);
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

check("a sweep shows each point, and a click applies the best", async (it) => {
  const sweeps = await record<{ points: Point[]; best: Point }>(it, "sweep/stream");
  await it.open("?kernel=neg&results=sweep&repeat=1");
  await it.button("Start the sweep").click();
  await shows(it.results, "24 of 24");
  const { points, best } = sweeps[0]!;
  const name = ({ tuning }: Point) => `tile ${tuning.tile_size}, unroll ${tuning.unroll}`;
  for (const point of points) {
    const cell = it.results.getByTitle(`Apply ${name(point)}`);
    reads(await cell.textContent(), (8 * 2 ** 20) / point.rate.nanos);
  }
  await shows(it.results.getByRole("img", { name: "GB/s by tile size" }), "unroll 8");

  const studiedAgain = it.page.waitForResponse("**/api/v1/studies");
  await it.button("Apply the best").click();
  await (await studiedAgain).finished();
  const applied = it.results.getByTitle(`Apply ${name(best)}`);
  assert.equal(await applied.getAttribute("aria-pressed"), "true");
  const query = new URL(it.page.url()).searchParams;
  assert.equal(`tile ${query.get("tile_size")}, unroll ${query.get("unroll_factors")}`, name(best));
});

check("Stop ends a sweep and keeps its points", async (it) => {
  await it.open("?kernel=neg&results=sweep&repeat=2000");
  await it.button("Start the sweep").click();
  await it.results.locator(".points button").first().waitFor();
  const aborted = it.page.waitForEvent("requestfailed", (sent) => sent.url().includes("sweep"));
  await it.button("Stop the sweep").click();
  await aborted;
  await it.button("Start the sweep").waitFor();
  const kept = await it.results.locator(".points button").count();
  assert.ok(kept > 0 && kept < 24, `${kept}`);
});

check("a study goes on when the server has forgotten the run", async (it) => {
  await it.page.route(/api\/v1\/(studies|plot)$/, (route) =>
    route.request().postData()!.startsWith('{"trace"')
      ? route.fulfill({ status: 410 })
      : route.continue(),
  );
  await it.open("?kernel=sqrt&results=plot");
  await shows(it.results, "Worst error");
});
