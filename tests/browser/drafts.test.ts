// No action of the playground loses text.

import assert from "node:assert/strict";
import {
  elsewhere,
  endsWith,
  hasDrafts,
  list,
  named,
  noise,
  openDraft,
  secondTab,
  titles,
  typeAtEnd,
  typeOver,
  warns,
} from "./drafts";
import { type Playground, shows } from "./playground";
import { link } from "./shared";
import { check } from "./site";

const LOWER = "--convert-arith-to-llvm --convert-func-to-llvm";
const pipeline = (it: Playground) => it.field("Passes to run").inputValue();
const rewrites = (it: Playground) => it.page.getByRole("textbox", { name: "Rewrites" });

check("every way to another text leaves the draft, with its pipeline and inputs", async (it) => {
  await it.openText(named("mine"), LOWER);
  await it.field("Input 1").fill("21");
  const shared = await link(it, { source: named("linked") });
  const dump = `// -----// IR Dump After Pass (cse) //----- //\nmodule {\n}\n\n`;
  const ways: [string, () => Promise<unknown>][] = [
    ["@gelu", () => it.pick("Kernel", "gelu")],
    ["tf.Tanh", () => it.pick("Kernel", "tanh")],
    ["@dropped", () => it.drop("other.mlir", named("dropped"))],
    ["@pasted", () => it.paste(named("pasted"))],
    ["@typed", () => typeOver(it.editor, "module @typed {}")],
    [
      "llvm.func",
      async () => {
        await it.selectStep("convert-func-to-llvm");
        await it.button("Continue from here").click();
      },
    ],
    ["@linked", () => it.page.goto(`s/${shared}?edit=1`)],
    [
      "module {",
      async () => {
        await it.paste(dump + dump);
        await it.button("Close the log").waitFor();
        await it.button("Continue from here").click();
      },
    ],
  ];
  for (const [other, way] of ways) {
    await it.compiled();
    await way();
    await shows(it.editor, other);
    await typeAtEnd(it.editor, "// changed");
    await openDraft(it, /@mine.*--convert/);
    await shows(it.editor, "arith.addi");
    assert.equal(await it.editor.textContent(), named("mine").replaceAll("\n", ""), other);
    assert.equal(await pipeline(it), LOWER);
    assert.equal(await it.field("Input 1").inputValue(), "21");
  }
  assert.equal((await titles(it)).length, 1 + ways.length);
});

check("a fix, closed rewrites and another pipeline leave what was typed", async (it) => {
  const typo = "--cse --canonicalise";
  await it.openText(named("mine"), "--cse");
  await it.field("Passes to run").fill(typo);
  await it.diagnostics.locator("button.fix").click();
  await it.pick("Pipeline", "auto");
  await it.button("Rewrites…").click();
  await typeAtEnd(rewrites(it), "// my pattern");
  await it.button("Close").click();
  await typeAtEnd(it.editor, "// changed");

  await openDraft(it, "rewrites");
  await endsWith(rewrites(it), "// my pattern");
  await openDraft(it, typo);
  assert.equal(await pipeline(it), typo);
});

check("editing makes one draft, which goes on after a reload", async (it) => {
  await it.openText(named("mine"), "--cse");
  await it.selectStep("cse");
  await typeAtEnd(it.editor, "// one");
  await it.page.reload();
  await it.field("Passes to run").fill(`--cse ${LOWER}`);
  await it.field("Input 1").fill("21");
  await it.button("Edit").click();
  await it.button("Remove cse").click();
  await it.button("Edit").click();
  await it.field("Input 1").fill("22");
  const second = await secondTab(it);
  await Promise.all([it.page.waitForEvent("close"), it.page.close({ runBeforeUnload: true })]);

  await second.open();
  await hasDrafts(second, "@mine");
  assert.match(await pipeline(second), /^builtin.module\(\s*convert-arith-to-llvm/);
  assert.equal(await second.field("Input 1").inputValue(), "22");
  await shows(second.editor, "// one");
});

check("what is only looked at makes no draft", async (it) => {
  await it.open("?kernel=tanh");
  await it.pick("Element type", "f64");
  await it.pick("Fill of input 1", "random");
  await it.pick("Kernel", "gelu");
  await hasDrafts(it);
  await it.page.goto(`s/${await link(it, { source: named("linked") })}?edit=1`);
  await it.selectStep("parse");
  await hasDrafts(it);
  await it.field("Input 1").fill("7");
  await hasDrafts(it, "@linked");
});

check("two tabs go on from one draft, and each keeps its own", async (it) => {
  await it.openText(named("mine"));
  const second = await secondTab(it);
  await second.open();
  await typeAtEnd(second.editor, named("second"));
  await second.button("Drafts").click();
  await shows(list(second), "@mine, @second");
  await list(second).getByText("@mine", { exact: true }).waitFor();
  await typeAtEnd(it.editor, named("first"));
  await hasDrafts(it, "@mine, @first", "@mine, @second");
  await Promise.all([it.page.reload(), second.page.reload()]);
  await shows(it.editor, "@first");
  await shows(second.editor, "@second");
});

check("Back changes the view, and takes back no typing", async (it) => {
  await it.openText(named("mine"), "--cse --canonicalize");
  await it.selectStep("parse");
  await it.selectStep("cse");
  await typeAtEnd(it.editor, "// more");
  await it.page.goBack();
  await it.isAt("parse");
  await shows(it.editor, "// more");
  await hasDrafts(it, "@mine");
  await it.editor.press("Control+z");
  await it.editor.filter({ hasNotText: "// more" }).waitFor();

  await it.paste(named("next"));
  await typeAtEnd(it.editor, "// last keys");
  await it.page.goBack();
  await shows(it.editor, "@mine");
  await it.page.goForward();
  await shows(it.editor, "// last keys");
  await hasDrafts(it, "@next", "@mine");
});

check("the keyboard opens and prunes the list, and undoes a deletion", async (it) => {
  await it.openText(named("a"));
  for (const text of [named("b"), "<img src=x>"]) await it.paste(text);
  const keys = async (...all: string[]) => {
    for (const key of all) await it.page.keyboard.press(key);
  };
  await it.button("Drafts").press("Enter");
  await keys("ArrowDown", "Delete", "Delete");
  await shows(list(it), "Deleted @a.");
  await keys("Control+z", "Escape");
  await hasDrafts(it, "<img src=x>", "@a");
  await it.button("Drafts").click();
  await it.button("Undo").click();
  await it.button("Delete <img src=x>").click();
  await keys("End", "Enter");
  await shows(it.editor, "@a");
  await it.page.reload();
  await hasDrafts(it, "@a", "@b");
});

check("a full storage is named, and a deletion makes room", async (it) => {
  await it.openText(named("large") + noise(20_000));
  await it.page.evaluate(() => {
    for (let size = 1 << 23; size >= 1; size >>= 1) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        // The next is smaller.
      }
    }
  });
  await it.paste(named("mine"));
  await warns(it, "storage is full");
  await it.pick("Kernel", "gelu");
  await openDraft(it, "not saved");
  await shows(it.editor, "@mine");
  await it.button("Drafts").click();
  await it.button("Delete @large").click();
  await it.page.getByText("storage is full").waitFor({ state: "detached" });
  await it.open();
  await shows(it.editor, "@mine");
});

check("with no storage the page says so, and asks before it is left", async (it) => {
  await it.page.addInitScript(`for (const name of ["localStorage", "sessionStorage"]) {
    Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError") } });
  }`);
  await it.openText(named("mine"));
  await warns(it, "store nothing");
  await it.pick("Kernel", "gelu");
  await openDraft(it, "@mine");
  const asked = it.page.waitForEvent("dialog").then(async (it) => (await it.accept(), it.type()));
  await it.page.reload();
  assert.equal(await asked, "beforeunload");
  await shows(it.editor, "@mine");
});

check("a source of 200 KB that packs well is in the address", async (it) => {
  await it.openText(`${named("mine")}${"// Room for more.\n".repeat(12_000)}// the end`);
  await endsWith((await elsewhere(it.page.url(), it)).editor, "// the end");
});

check("a source that no address holds outlasts Back and a reload, and says so", async (it) => {
  await it.openText(named("mine") + noise(400_000), "--cse");
  await it.selectStep("parse");
  await it.selectStep("cse");
  await typeAtEnd(it.editor, "// the end");
  await it.page.reload();
  await endsWith(it.editor, "// the end");
  await it.page.goBack();
  await it.isAt("parse");
  await it.pick("Kernel", "gelu");
  await it.page.goBack();
  await shows(it.editor, "@mine");
  await endsWith(it.editor, "// the end");

  const url = it.page.url();
  assert(url.length < 200, url);
  const [second, other] = [await secondTab(it), await elsewhere(url, it)];
  await second.page.goto(url);
  await endsWith(second.editor, "// the end");
  await warns(other, "does not hold its program");
  await other.page.reload();
  await warns(other, "does not hold its program");
  assert.equal(await other.editor.textContent(), "");

  await it.button("Share it as a link").click();
  await other.page.goto(await it.field("Link").inputValue());
  await other.page.getByRole("link", { name: "Edit" }).click();
  await endsWith(other.editor, "// the end");
});
