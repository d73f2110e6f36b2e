import assert from "node:assert/strict";
import { type Playground, shows, texts, TWICE } from "./playground";
import { link, part } from "./shared";
import { check } from "./site";

const LOWER = "--convert-arith-to-llvm --convert-func-to-llvm";

check("two pipelines are compared by their IR, their times and their outputs", async (it) => {
  await it.openText(TWICE, LOWER);
  await it.button("Compare").click();
  await it.field("Pipeline of A").fill(`--cse ${LOWER}`);
  const last = it.page.getByRole("textbox", { name: "Last IR", exact: true });
  await shows(last.locator(".diff-added"), "llvm.add");

  await it.page.reload();
  await it.page.getByText("Time per pass").click();
  const [ofA, ofB] = await texts(it.page.getByRole("row", { name: /^cse/ }).getByRole("cell"));
  assert.match(ofA!, /[µm]s$/);
  assert.equal(ofB, "");
  await it.button("Run both").click();
  await shows(it.page.locator(".verdict"), /outputs are the same. B takes [\d.]+ times/);
});

check("two sources are compared, and rounding is told from a difference", async (it) => {
  const scaled = (factor: string) => `func.func @f(%x: f32) -> f32 {
    %c = arith.constant ${factor} : f32
    %y = arith.mulf %x, %c : f32
    return %y : f32
  }`;
  await it.openText(scaled("2.0"));
  await it.button("Compare").click();
  await shows(it.page.locator(".bar-of-view"), "no change");
  for (const [factor, verdict] of [
    ["2.00000024", "agree but for rounding"],
    ["3.0", /outputs differ.*2.0 in A and 3.0 in B/],
  ] as const) {
    await it.paste(scaled(factor));
    await shows(it.page.locator(".diff-added"), factor);
    await it.button("Run both").click();
    await shows(it.page.locator(".verdict"), verdict);
  }
  await it.button("Swap").click();
  await shows(it.editor, "2.0 : f32");
});

/** Gives `count` ones, with `value` in their place at one index. */
function onesBut(count: number, index: number, value: string, type = "f32"): string {
  const tensor = `tensor<${count}x${type}>`;
  return `func.func @main() -> ${tensor} {
    %ones = arith.constant dense<1.0> : ${tensor}
    %odd = arith.constant ${value} : ${type}
    %at = arith.constant ${index} : index
    %all = tensor.insert %odd into %ones[%at] : ${tensor}
    return %all : ${tensor}
  }`;
}

check("Compare sees every element, with the tolerance of its type", async (it) => {
  await it.openText(TWICE);
  await it.button("Compare").click();
  for (const [count, type, value, verdict] of [
    [2000, "f32", "1.5", /outputs differ.*1 of 2,000 elements differs, at \[1999\]/],
    [70000, "f32", "2.5", /outputs differ.*at \[69999\]: 1.0 in A and 2.5 in B/],
    [70001, "f32", "1.00000012", /agree but for rounding.*at \[70000\]/],
    [4, "bf16", "1.0625", /outputs differ.*1.0 in A and 1.0625 in B/],
  ] as const) {
    await it.paste(onesBut(count, count - 1, "1.0", type));
    await shows(it.page.locator(".diff-added"), `${count}`);
    await it.button("Keep B as A").click();
    await shows(it.page.locator(".bar-of-view"), "no change");
    await it.paste(onesBut(count, count - 1, value, type));
    await shows(it.page.locator(".diff-added"), "llvm.mlir.constant");
    await it.button("Run both").click();
    await shows(it.page.locator(".verdict"), verdict);
  }
});

/** Presses Run again as if an upgrade had made the link's request mean `today`. */
async function runAgain(it: Playground, id: string, today: object): Promise<void> {
  await it.page.goto(`s/${id}`);
  const postData = JSON.stringify({ ...today, inline_text: true });
  await it.page.route(/v1\/compile$/, (route) => route.continue({ postData }));
  await it.button("Run again").click();
}

check("Run again says that nothing differs, or what does", async (it) => {
  const then = { source: TWICE, pipeline: `--cse ${LOWER}`, run: { inputs: [{ data: [5] }] } };
  const id = await link(it, then);
  await runAgain(it, id, then);
  await shows(part(it, "Run again"), "Nothing differs: every step and output is the same.");

  const source = TWICE.replace("arith.ori", "arith.addi");
  await runAgain(it, id, { ...then, source, pipeline: `--sccp ${LOWER}` });
  await shows(part(it, "Run again"), /\d+ differences.*Output 1: 15 in A and 25 in B/);
  const found = await texts(it.page.getByRole("list", { name: "Differences" }).locator("li"));
  assert.deepEqual(found.slice(0, 5), [
    "The outputs differ",
    "source (step 0) differs",
    "parse (step 1) differs",
    "cse (step 2) is gone",
    "sccp is new",
  ]);
  await shows(it.page.locator(".diff-removed"), "arith.ori");

  await runAgain(it, id, { ...then, run: { inputs: [{ data: [6] }] } });
  await shows(it.page.locator(".verdict"), /inputs were not the same.*is 5 in A and 6 in B/);
});

check("Run again, and a comparison of two links, see every element", async (it) => {
  const request = (value: string) => ({ source: onesBut(70000, 66000, value), run: {} });
  const id = await link(it, request("1.0"));
  await runAgain(it, id, request("1.0"));
  await shows(part(it, "Run again"), "Nothing differs: every step and output is the same.");
  await runAgain(it, id, request("1.00000012"));
  await shows(it.page.locator(".verdict"), /agree but for rounding.*at \[66000\]/);
  assert.doesNotMatch((await part(it, "Run again").textContent())!, /outputs differ/);

  await it.page.goto(`s/${await link(it, request("3.0"))}?view=comparison&against=${id}`);
  await shows(it.page.locator(".verdict"), /outputs differ.*\[66000\]: 1.0 in A and 3.0 in B/);
});
