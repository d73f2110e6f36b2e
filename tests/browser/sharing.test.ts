// Share, in the playground.

import assert from "node:assert/strict";
import { type Playground, shows, texts, TWICE } from "./playground";
import { CLIPBOARD, copied, part, pin } from "./shared";
import { check } from "./site";

const LOWER = "--convert-arith-to-llvm --convert-func-to-llvm";

async function share(it: Playground): Promise<string> {
  await it.button("Share").click();
  await it.page.getByText("The link is copied.").waitFor();
  return it.page.evaluate(() => navigator.clipboard.readText());
}

check(
  "one click freezes the step, the view and the run, and the link compiles nothing",
  async (it) => {
    await it.open("?example=matmul");
    await it.table();
    const timing = await it.page.locator(".timing").textContent();
    const url = await share(it);
    assert.match(url, /\/s\/\w{26}\?step=\d+&view=diff$/);

    const posts: string[] = [];
    it.page.on("request", (sent) => void (sent.method() === "POST" && posts.push(sent.url())));
    await it.page.goto(url);
    await it.isAt("convert-linalg-to-loops");
    await shows(it.ir.locator(".diff-removed"), "linalg.");
    const run = part(it, "Run");
    assert.deepEqual(await texts(run.locator("td")), ["4.0", "5.0", "10.0", "11.0"]);
    await shows(run.getByRole("figure", { name: "Input 1" }), "[[1, 2, 3], [4, 5, 6]]");
    assert.equal(await run.locator(".timing").textContent(), timing);
    await shows(it.page.locator(".link-head"), /MLIR \d+\.\d+.* shared \d{4}-\d\d-\d\d/);
    assert.match(await it.page.title(), /^@matmul: what convert-linalg-to-loops changed/);
    assert.deepEqual(posts, []);
  },
  CLIPBOARD,
);

check(
  "notes are pinned before the link is sent, and outlast a full disk and an expired trace",
  async (it) => {
    await it.openText(TWICE, "--cse");
    const refuse = (status: number, error: string) =>
      it.page.route("**/api/v1/links*", (route) => route.fulfill({ status, json: { error } }), {
        times: 1,
      });
    const panel = it.page.getByRole("group", { name: "Share" });
    await refuse(503, "the database's disk is full");
    await it.button("Share").click();
    await shows(panel, "No link was made. The database's disk is full.");
    await refuse(410, "expired");
    await it.button("Try again").click();
    await it.field("Lines").fill("2-3");
    await it.field("Lines").press("Enter");

    await refuse(503, "the database does not answer");
    await pin(it, "One addition is left.");
    await shows(panel, "The database does not answer.");
    await it.button("Pin to line 3").click();
    await shows(panel.getByRole("listitem"), "One addition is left.");
    const markdown = await copied(it, "Copy for review");
    assert.match(
      markdown,
      /^\[@twice after cse, lines 2-3\]\(http.*lines=2-3\)\n\n```mlir\n.*\n.*addi/,
    );

    await it.page.keyboard.press("Escape");
    await it.page.goto(await share(it));
    await shows(it.ir.getByRole("note"), "One addition is left.");
  },
  CLIPBOARD,
);

check(
  "a comparison is shared as one address, with both runs",
  async (it) => {
    await it.openText(TWICE, LOWER);
    await it.button("Compare").click();
    await it.field("Pipeline of A").fill(`--cse ${LOWER}`);
    await shows(it.page.locator(".diff-added"), "llvm.add");
    await it.button("Run both").click();
    const verdict = await it.page.locator(".verdict").textContent();
    await it.page.goto(await share(it));
    await shows(it.ir.locator(".diff-added"), "llvm.add");
    await shows(part(it, "Comparison").getByRole("group", { name: "A" }), "--cse");
    assert.equal(await it.page.locator(".verdict").textContent(), verdict);

    await it.page.getByRole("link", { name: "Edit" }).click();
    assert.equal(await it.field("Pipeline of A").inputValue(), `--cse ${LOWER}`);
  },
  CLIPBOARD,
);

check(
  "a source that does not parse is shared at its error",
  async (it) => {
    await it.openText(TWICE);
    await it.paste(TWICE.replace("xori %a", "xori %nothing"));
    await shows(it.diagnostics, "undeclared");
    await it.page.goto(await share(it));
    await shows(part(it, "Diagnostics"), "undeclared");
    await shows(it.ir.locator(".related"), "%nothing");
  },
  CLIPBOARD,
);

check(
  "a log is shared, and Edit opens it again",
  async (it) => {
    const dump = (name: string) =>
      `// -----// IR Dump After Pass (${name}) //----- //\nmodule {\n  my.${name}\n}\n\n`;
    await it.open();
    await it.paste(dump("first") + dump("second"));
    await it.selectStep("second");
    await it.page.goto(await share(it));
    await shows(it.ir, "my.second");
    await it.page.getByRole("link", { name: "Edit" }).click();
    await it.button("Close the log").waitFor();
    await shows(it.ir, "my.second");
  },
  CLIPBOARD,
);
