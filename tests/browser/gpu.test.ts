import assert from "node:assert/strict";
import { type Playground, shows, texts } from "./playground";
import { check } from "./site";

interface Sent {
  run: { simulate?: boolean };
}

/** Changes each run on its way to the server, and its trace on the way back. */
async function meddle(it: Playground, before: (sent: Sent) => void, after: (run: object) => void) {
  await it.page.route("**/compile/stream", async (route) => {
    const postData = route.request().postDataJSON() as Partial<Sent>;
    if (!postData.run) return route.continue();
    before(postData as Sent);
    const lines = (await (await route.fetch({ postData })).text()).trim().split("\n");
    const last = JSON.parse(lines.at(-1)!) as { done: { run: object } };
    after(last.done.run);
    await route.fulfill({ body: `${JSON.stringify(last)}\n` });
  });
}

check("with no GPU, the page offers a simulation, which has no time", async (it) => {
  await it.open("?kernel=add_v2&in1=[1, 2]&in2=10");
  await it.pick("Target", "gpu");
  await it.pick("GPU architecture", "sm_90");
  await it.selectStep("emit-ptx");
  await shows(it.ir.locator(".cm-line"), ".target sm_90");
  await shows(it.page.locator(".resources"), /registers/i);
  const offer = it.results.getByRole("button", { name: /simulat/i });
  await offer.or(it.results.getByText(/^On NVIDIA/)).waitFor();
  // A machine with a card has nothing to offer.
  await ((await offer.isVisible()) ? offer : it.field("Simulate")).click();
  await shows(it.page.locator(".timing"), /^simulated GPU$/);
  assert.deepEqual(await it.table(), [["11.0", "12.0"]]);
  assert.deepEqual(await texts(it.page.locator(".studies button:visible")), [
    "Values",
    "Plot",
    "Bisect",
    "Reduce",
    "Test",
  ]);
  assert.match(it.page.url(), /target=gpu&gpu_arch=sm_90&simulate=1/);
  await it.button("Run on more elements").click();
  await shows(it.results, /A grid of \d+ blocks/);
});

check("the map names the block and the thread of an element", async (it) => {
  await it.open("?example=gpu_transpose");
  await shows(it.results, "A grid of 3×2 blocks, each of 4×4 threads.");
  await shows(it.results, "block (2, 1) starts with 56");
  const [map, readout] = [it.results.locator("canvas"), it.results.locator(".readout")];
  await shows(it.results, "12×8 elements.");
  await map.press("ArrowRight");
  await shows(readout, "Element [0, 1]: block (x 0, y 0), thread (x 1, y 0).");
  const { width, height } = (await map.boundingBox())!;
  await map.hover({ position: { x: width - 2, y: height - 2 } });
  await shows(readout, "Element [11, 7]: block (x 2, y 1), thread (x 3, y 3).");

  await it.pick("Kernel", "a template on a GPU");
  await shows(it.results, "A grid of 4 blocks, each of 8 threads.");
  await shows(it.results, "8×16 elements.");
  await map.press("End");
  await shows(readout, "Element [7, 15]: block 3, thread 7, which wrote 4.");
});

check("a card's run has its name, its kernel's time and its copies' time", async (it) => {
  const gpu = { card: "Some Card", copy_nanos: 3e6, launched: 1, launches: [] };
  await meddle(
    it,
    (sent) => (sent.run.simulate = true),
    (run) => Object.assign(run, { device: "gpu", gpu, calls: 9, nanos: { min: 4e3, median: 5e3 } }),
  );
  await it.open("?kernel=abs&target=gpu");
  await shows(it.page.locator(".timing"), "5 µs on the GPU");
  await shows(it.results, "On Some Card, 1 kernel took 5 µs, and the copies to and from it 3 ms.");
});

check("a simulation counts each line's accesses", async (it) => {
  await it.open("?example=gpu_transpose");
  const rows = it.field("Counts of accesses").locator("tr");
  await shows(rows, /^23global load\d+% coalesced384/);
  await shows(rows, /^24shared store.*bank conflict/);
});
