import assert from "node:assert/strict";
import { shows, texts, TWICE } from "./playground";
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
    ["3.0", /outputs differ.*2.0 and 3.0/],
  ] as const) {
    await it.paste(scaled(factor));
    await shows(it.page.locator(".diff-added"), factor);
    await it.button("Run both").click();
    await shows(it.page.locator(".verdict"), verdict);
  }
  await it.button("Swap").click();
  await shows(it.editor, "2.0 : f32");
});
