import assert from "node:assert/strict";
import fs from "node:fs";
import { type Playground, shows, TWICE, SPIN } from "./playground";
import { check } from "./site";

const POINTS = [-2, -1, -0.5, 0, 0.5, 1, 2];

async function gives(it: Playground, expected: number[], name?: string) {
  const found = (await it.table(name)).flat().map(Number);
  assert.equal(found.length, expected.length);
  const isClose = found.every((value, at) => Math.abs(value - expected[at]!) < 1e-5);
  assert.ok(isClose, `${found.join()} is not ${expected.join()}`);
}

const gelu = (x: number) =>
  (x / 2) * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3)));
const swish = (x: number) => x / (1 + Math.exp(-x));
const hypots = [3, 5, 8].flatMap((x) => [4, 12, 15].map((y) => Math.hypot(x, y)));
const upTo = (length: number) => Array.from({ length }, (_, at) => at);
const transposed = (rows: number, columns: number) =>
  upTo(rows * columns).map((at) => (at % rows) * columns + Math.floor(at / rows));

/** The step that each example opens on, and what it must give. */
const EXAMPLES: Record<string, [string, (it: Playground) => Promise<void>]> = {
  hypot: ["kernel-fuse", (it) => gives(it, hypots)],
  gelu: ["kernel-fuse", (it) => gives(it, POINTS.map(gelu))],
  swish: ["kernel-fuse", (it) => gives(it, POINTS.map(swish))],
  clamp: ["kernel-fuse", (it) => gives(it, [0, 0, 2, 5, 6, 6])],
  matmul: ["convert-linalg-to-loops", (it) => gives(it, [4, 5, 10, 11])],
  dense_layer: ["cpu-schedule", (it) => shows(it.results, /895/)],
  jax_mlp: ["stablehlo-to-linalg", (it) => gives(it, [40, 40, 0, 0])],
  // Whatever the weights of a row are, they add up to 1.
  jax_attention: [
    "stablehlo-to-linalg",
    async (it) => {
      const gaps = (await it.table()).map(([left, right]) => (+right! - +left!).toFixed(4));
      assert.deepEqual(gaps, ["1.0000", "1.0000", "1.0000"]);
    },
  ],
  torch_convnet: ["convert-torch-to-linalg", (it) => gives(it, [202.5, 337.5, 472.5])],
  vectors: ["emit-assembly", (it) => shows(it.results.locator("pre"), /49, 64 \)\s+204/)],
  tiling: ["affine-loop-tile", (it) => gives(it, transposed(8, 8), "Input 2, after the call")],
  gpu_kernel: [
    "gpu-kernel-outlining",
    (it) =>
      gives(
        it,
        upTo(128).map((at) => at * at + 1),
      ),
  ],
  gpu_transpose: ["emit-ptx", (it) => gives(it, transposed(8, 12))],
  gated: ["import-graphdef", (it) => gives(it, [...[1, 2, 3].map((x) => swish(x) + x), 1, 2, 3])],
  bincount: ["tf-to-loops", (it) => gives(it, [1, 0.75, 0, 2])],
  ragged_range: ["tf-to-loops", (it) => gives(it, [2, 8, 9, 10, 11], "Output 2")],
  ragged_gather: ["tf-to-loops", (it) => gives(it, [3, 4, 5, 1, 2], "Output 2")],
  // 1.5 and -4, as floats.
  serialize_sparse: ["tf-to-calls", (it) => shows(it.results, "\\xc0?\\x00\\x00\\x80\\xc0")],
  optional_get_value: ["tf-to-calls", (it) => shows(it.results.locator("td"), '"a label"')],
  uncompress_element: ["tf-to-calls", (it) => gives(it, upTo(32).fill(1), "Output 2")],
  patterns: ["apply-rewrites", (it) => gives(it, [11, 24, 39])],
  schedule: [
    "apply-rewrites",
    (it) =>
      gives(
        it,
        upTo(32).map((at) => 4 * (at >> 3) + 1),
      ),
  ],
};

// In one page, since to load it costs more than an example does.
check("each example opens on its step, and runs", async (it) => {
  await it.open("?kernel=abs");
  for (const file of fs.readdirSync("static/examples").filter((file) => file.includes("."))) {
    const name = file.replace(/\..*/, "");
    const [step, verify] = EXAMPLES[name] ?? assert.fail(`say here what ${name} gives`);
    await it.field("Kernel").selectOption(`example=${name}`);
    await it.compiled();
    await it.isAt(step);
    await verify(it);
    assert.equal(await it.diagnostics.textContent(), "", name);
  }
});

check("the first screen is a worked example", async (it) => {
  await it.open();
  await shows(it.ir.locator(".ir-op"), "math.sqrt");
  await gives(it, hypots);
  await shows(it.page.locator(".timing"), /\d [nµm]s per call/);
});

check("the followed line stays in sight when other code is folded", async (it) => {
  const folded = it.page.waitForResponse("**/folds?*");
  await it.page.route("**/folds?*", async (route) => {
    await it.ir.locator(".followed").waitFor();
    await route.continue();
  });
  await it.open();
  await (await folded).finished();
  await it.page.waitForTimeout(1000);
  const line = (await it.ir.locator(".followed").boundingBox())!;
  const pane = (await it.page.locator(".ir-view").boundingBox())!;
  assert(line.y > pane.y && line.y < pane.y + pane.height, `the line is at ${line.y}`);
});

check("suggested inputs run at once, and 64-bit integers keep every digit", async (it) => {
  await it.openText(TWICE);
  await it.editor.press("Control+Enter");
  assert.deepEqual(await it.table(), [["3"]]);
  const x = 2n ** 60n + 1n;
  await it.run(`${x}`);
  assert.deepEqual(await it.table(), [[`${((x + x) ^ x) | (x + x)}`]]);
});

check("a kernel runs as soon as it is picked", async (it) => {
  await it.open("?kernel=bias_add");
  await gives(it, [1.25, 1.25, 1.25, 2, 2, 2]);
});

check("a large result has a summary", async (it) => {
  await it.open("?kernel=add_v2");
  await it.pick("Fill of input 1", "ones");
  assert.equal(await it.field("Input 1").inputValue(), "ones:1024x1024");
  await it.run("ones:1024x1024", "2");
  await shows(it.results.locator("dl"), /min3\.0max3\.0/);
  await shows(it.results, "of 1,048,576 elements");
});

check("bad inputs are explained", async (it) => {
  await it.open("?example=matmul");
  await it.field("Input 1").fill("[[1, 2], [3]]");
  await shows(it.page.locator(".inputs .fault"), "rows differ");
  await it.run("[[1, 2]]", "[[1, 2]]");
  await shows(it.results, "as many columns as b has rows");
});

check("a pasted print is read, unless it leaves values out", async (it) => {
  await it.open("?kernel=neg");
  await it.field("Input 1").fill("tensor([1., 2., ..., 9.])");
  await shows(it.page.locator(".inputs .fault"), "leaves values out");
  await it.field("Input 1").fill("[1e39]");
  await shows(it.page.locator(".inputs .fault"), "too large for f32");
  await it.run("array([ 1.5, -2. ], dtype=float32)");
  await gives(it, [-1.5, 2]);
});

check("Stop ends an endless run, and the next one works", async (it) => {
  await it.openText(SPIN);
  const aborted = it.page.waitForEvent(
    "requestfailed",
    (sent) => sent.url().endsWith("/compile/stream") && sent.postData()!.includes("[true]"),
  );
  await it.run("true");
  await it.button("Stop").click();
  await aborted;
  await it.run("false");
  assert.deepEqual(await it.table(), [["false"]]);
});

check("another entry has its own inputs", async (it) => {
  await it.open("?example=vectors");
  await it.pick("Entry", "@dot");
  await it.run("ones", "iota");
  await gives(it, [28]);
});

check("options reach the compiler, and a wrong one is refused in place", async (it) => {
  await it.open("?kernel=add_v2&in1=[1, 2]&in2=[10, 20]");
  await it.page.getByRole("button", { name: "Options" }).click();
  await it.field("Unroll factors").fill("1000");
  await it.field("Unroll factors").press("Enter");
  await shows(it.page.getByRole("alert"), "from 1 to 64");
  await it.field("Specialize to the inputs").check();
  await it.page.keyboard.press("Escape");
  await it.selectStep("tf-specialize");
  await shows(it.ir, "tensor<2xf32>");
  await gives(it, [11, 22]);
});

check("a run is checked, unless Checks is switched off", async (it) => {
  const mark = it.page.getByText("checked", { exact: true });
  await it.openText(`func.func @shift(%x: i8, %by: i8) -> i8 {
  %y = arith.shli %x, %by : i8
  return %y : i8
}`);
  await it.run("1", "3");
  assert.deepEqual(await it.table(), [["8"]]);
  await mark.waitFor();
  await it.run("1", "9");
  await it.results.getByTitle("Go to line 2").waitFor();
  assert(await mark.isHidden());

  await it.button("Options").click();
  await it.field("Checks").uncheck();
  assert.equal(new URL(it.page.url()).searchParams.get("checks"), "0");
  await it.open();
  await it.page.getByRole("button", { name: "Options" }).click();
  assert.equal(await it.field("Checks").isChecked(), false);
  await it.run("1", "3");
  assert.deepEqual(await it.table(), [["8"]]);
  assert(await mark.isHidden());
});
