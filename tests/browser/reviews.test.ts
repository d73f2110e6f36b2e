// A link in a review: where it opens, what it quotes, and addresses that are a little wrong.

import assert from "node:assert/strict";
import { inSight } from "./browse";
import { shows, TWICE } from "./playground";
import { CLIPBOARD, copied, link } from "./shared";
import { check } from "./site";

const additions = Array.from(
  { length: 300 },
  (_, at) => `  %v${at + 1} = arith.addi %v${at}, %v0 : i64\n`,
);
const LONG = `func.func @f(%v0: i64) -> i64 {\n${additions.join("")}  %dead = arith.muli %v0, %v0 : i64\n  return %v300 : i64\n}`;

check("a link opens at the line that its author chose", async (it) => {
  await it.openText(LONG, "cse");
  await it.selectStep("cse");
  await it.ir.press("Control+End");
  await it.ir.locator(".cm-line", { hasText: "%290 = " }).getByText("arith.addi").click();
  await it.button("Share").click();
  await it.page.goto(await it.field("Link").inputValue());
  await inSight(it.ir.locator(".cm-line.picked"), "%290 = ");
});

check(
  "a quote has lines that a diff folds away, and a failed run's error",
  async (it) => {
    await it.page.goto(
      `s/${await link(it, { source: LONG, pipeline: "cse" })}?step=2&view=diff&lines=20-21`,
    );
    await shows(it.ir, "unchanged lines");
    assert.match(await copied(it, "Copy for review"), /```diff\n +%17 = .*\n +%18 = .*\n```/);
    assert.equal(await it.button("Delete").count(), 0);
    const source = TWICE.replace("arith.xori", "arith.divsi");
    await it.page.goto(`s/${await link(it, { source, run: { inputs: [{ data: [0] }] } })}`);
    await shows(it.ir, "llvm");
    assert.match(await copied(it, "Copy for review"), /error: line 4: .*zero/);
  },
  CLIPBOARD,
);

check("a slash at the end is harmless, and any address gets a page", async (it) => {
  const id = await link(it, { source: TWICE, pipeline: "cse" });
  for (const [address, heading, status] of [
    [`s/${id}/?step=1`, "parse", 200],
    ["ops/", "Ops", 200],
    ["kernels//", "Kernels", 200],
    ["records", "Records", 200],
    ["no/such/thing", "There is no such page", 404],
  ] as const) {
    assert.equal((await it.page.goto(address))?.status(), status);
    await it.page.getByRole("heading", { name: heading }).first().waitFor();
  }
  assert.deepEqual(await (await it.page.request.get("api/v1/none")).json(), {
    error: "there is no such route",
  });
});

check("what fails to load can be tried again", async (it) => {
  const id = await link(it, { source: TWICE, pipeline: "cse" });
  for (const [address, route, loaded] of [
    [`s/${id}`, `**/v1/links/${id}`, ".viewer .ir-op"],
    [`s/${id}`, "**/steps/*", ".viewer .ir-op"],
    ["./?kernel=neg", "**/v1/kernels", ".results table"],
    ["kernels", "**/v1/kernels", "td a"],
    ["learn", "**/v1/lessons", ".syllabus"],
    ["ops/arith.addi", "**/v1/ops/*", ".members"],
  ] as const) {
    await it.page.route(route, (it) => it.abort(), { times: 1 });
    await it.page.goto(address);
    await it.button("Try again").click();
    await it.page.locator(loaded).first().waitFor();
  }
});

check(
  "copying works with no clipboard API",
  async (it) => {
    const id = await link(it, { source: TWICE });
    await it.page.addInitScript(
      "Object.defineProperty(window, 'isSecureContext', { value: false })",
    );
    await it.page.goto(`s/${id}`);
    assert((await copied(it, "Copy link")).includes(id));
  },
  CLIPBOARD,
);

check("a key that an earlier release stored still deletes its link", async (it) => {
  const post = async (route: string, data: object) =>
    (await (await it.page.request.post(`api/v1/${route}`, { data })).json()) as {
      id: string;
      key: string;
    };
  const { id, key } = await post("links", { trace: (await post("compile", { source: TWICE })).id });
  await it.page.addInitScript(`localStorage.setItem("lowerdeck.link-key:${id}", "${key}")`);
  await it.page.goto(`s/${id}`);
  it.page.on("dialog", (dialog) => void dialog.accept());
  await it.button("Delete").click();
  await it.page.getByRole("heading", { name: "This link does not open" }).waitFor();
});
