// A link's page.

import assert from "node:assert/strict";
import { shows, texts, TWICE } from "./playground";
import { CLIPBOARD, copied, lineNumber, link, part, pin } from "./shared";
import { check } from "./site";

const CSE = { source: TWICE, pipeline: "cse" };
const RUN = { source: TWICE, run: { inputs: [{ data: [5] }] } };

check(
  "lines are chosen by mouse and by keys, and the address follows",
  async (it) => {
    const saved = TWICE.replaceAll("\n", "\r\n");
    const id = await link(it, { ...CSE, source: saved });
    await it.page.goto(`s/${id}?step=0`);
    await lineNumber(it, 4).click();
    await lineNumber(it, 2).click({ modifiers: ["Shift"] });
    await it.page.waitForURL(/step=0&lines=2-4$/);
    const lines = TWICE.split("\n").slice(1, 4).join("\n");
    assert.equal(
      await copied(it, "Copy for review"),
      `[@twice: the source, lines 2-4](${it.page.url()})\n\n\`\`\`mlir\n${lines}\n\`\`\`\n`,
    );
    for (const key of ["Control+Home", "Enter", "ArrowDown", "Shift+Enter"]) await it.ir.press(key);
    await it.page.waitForURL(/lines=1-2$/);

    await it.selectStep("cse");
    await it.button("Diff").click();
    await shows(it.ir.locator(".diff-removed"), "arith.addi");
    assert.match(await copied(it, "Copy for review"), /```diff\n[^`]*\n- +%1 = arith.addi/);
    await it.button("Side by side").click();
    await shows(it.page.locator(".viewer-before .diff-removed"), "arith.addi");
    await it.page.goBack();
    await it.page.goBack();
    await it.isAt("source");
    await shows(it.ir.locator(".related"), "%a = arith.addi");
    assert.equal(await it.ir.locator(".related").count(), 2);
    assert.equal(await it.ir.locator(".cm-specialChar").count(), 0);
    const plain = await it.page.getByRole("link", { name: "Plain text" }).getAttribute("href");
    assert.equal(await (await it.page.request.get(plain!)).text(), saved);
  },
  CLIPBOARD,
);

check("a note makes a new link, and leaves the old one as it was", async (it) => {
  const id = await link(it, CSE, [{ step: 1, line: 3, text: "First." }]);
  await it.page.goto(`s/${id}`);
  await it.isAt("parse");
  await lineNumber(it, 4).click();
  await pin(it, "Second.");
  await shows(it.ir.getByRole("note"), "Second.");
  assert(!it.page.url().includes(id));
  await it.button("Remove the note on parse, line 3").click();
  await it.ir.getByText("First.").waitFor({ state: "detached" });
  await it.page.goBack();
  await it.page.goBack();
  await shows(it.ir.getByRole("note"), "First.");
  await it.ir.getByText("Second.").waitFor({ state: "detached" });
  assert(it.page.url().includes(id));
  assert.deepEqual(await texts(part(it, "Notes").locator("li p")), ["First."]);
});

check(
  "markup in a source, a note and a program's output stays text",
  async (it) => {
    const markup = "<img src=x onerror=alert(1)></pre><script>alert(2)</script>";
    const name = "f](x) <img>";
    const source = `// ${markup}\n// \`\`\`\`\nfunc.func @"${name}"() {
      vector.print str "${markup}"
      return
    }\n`;
    const notes = [{ step: 0, line: 1, text: `${markup}\n\n\`\`\`\n[a](b)` }];
    await it.page.goto(`s/${await link(it, { source, run: {} }, notes)}`);
    await shows(it.ir.locator(".cm-line"), markup);
    await shows(it.ir.getByRole("note"), markup);
    await shows(part(it, "Notes"), markup);
    await shows(it.page.getByRole("figure", { name: "stdout" }), markup);
    assert.equal(await it.page.locator("body :is(img:not(.cm-widgetBuffer), script)").count(), 0);

    const [head, code, tail] = (await copied(it, "Copy for review")).split(/^`{5}.*\n/m);
    assert(head!.startsWith(String.raw`[@f\](x) \<img\>: the source](http`), head);
    assert.equal(code, source);
    assert.match(tail!, /^\n> Line 1: \\<img [^\n]*\\`\\`\\` \\\[a\\\]\(b\)\n$/);
  },
  CLIPBOARD,
);

check("Edit opens a long source with its inputs, and a kernel by its name", async (it) => {
  const source = TWICE + "// Room for more.\n".repeat(5000);
  const id = await link(it, { ...RUN, source });
  await it.page.goto(`s/${id}?step=1`);
  await it.page.getByRole("link", { name: "Edit" }).click();
  await it.compiled();
  await it.page.reload();
  await shows(it.editor, "@twice");
  await it.isAt("parse");
  await it.run();
  assert.deepEqual(await it.table(), [["15"]]);
  await it.page.goBack();
  await shows(it.page.locator(".link-head"), "@twice");

  const inputs = [{ shape: [2, 1], data: [1.5, -2] }];
  const kernel = await link(it, { kernel: "neg", elem_type: "f64", run: { inputs } });
  await it.page.goto(`s/${kernel}?edit=1`);
  assert.deepEqual(await it.table(), [["-1.5"], ["2.0"]]);
  assert.match(it.page.url(), /\/\?kernel=neg&elem_type=f64/);
});

check("an address that names too much says so", async (it) => {
  await it.page.goto(`s/${"a".repeat(26)}`);
  await shows(it.page.getByRole("alert"), "There is no such link");
  const id = await link(it, CSE);
  await it.page.goto(`s/${id}?step=99&lines=900-901`);
  await it.isAt("cse");
  await shows(it.notice, "no step 99");
  await it.page.goto(`s/${id}?view=comparison&against=gone`);
  await shows(it.page.getByRole("alert"), "The other link: there is no such link");
  await it.button("IR").click();
  await shows(it.ir, "arith.xori");
});

check(
  "on a phone the IR comes first, nothing is too wide, and two taps choose a range",
  async (it) => {
    const notes = [{ step: 1, line: 2, text: "long".repeat(60) }];
    await it.page.goto(`s/${await link(it, RUN, notes)}`);
    const note = await it.ir.getByRole("note").boundingBox();
    assert(note && note.y < 500 && note.x + note.width <= 390);
    assert.equal(await it.page.evaluate(() => document.documentElement.scrollWidth), 390);
    await it.button("The step before").tap();
    await shows(it.ir, "%a = arith.addi");
    await lineNumber(it, 2).tap();
    await lineNumber(it, 5).tap();
    await it.page.waitForURL(/step=0&lines=2-5$/);
  },
  { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true },
);
