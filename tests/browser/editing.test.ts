import assert from "node:assert/strict";
import { shows, TWICE } from "./playground";
import { check } from "./site";

const TEMPLATE = `func @Less_elem_type(%x: tensor<*xelem_type>, %y: tensor<*xelem_type>)
    -> tensor<*xoutput_type> attributes {tf_entry, llvm.emit_c_interface} {
  %0 = "tf.Less"(%x, %y) : (tensor<*xelem_type>, tensor<*xelem_type>) -> tensor<*xoutput_type>
  return %0 : tensor<*xoutput_type>
}`;

check("typing compiles again, and the step stays selected", async (it) => {
  await it.openText(TWICE, "--cse --convert-arith-to-llvm");
  await it.selectStep("cse");
  await it.editor.getByText("arith.xori").dblclick();
  await it.page.keyboard.type("arith.subi");
  await shows(it.ir.locator(".ir-op"), "arith.subi");
  await shows(it.editor.locator(".ir-op"), "arith.subi");
  assert.equal(await it.selected.textContent(), "cse");
});

check("an error is underlined, and the last good trace stays", async (it) => {
  await it.openText(TWICE, "--cse");
  await it.editor.getByText("%d").last().dblclick();
  await it.page.keyboard.type("%missing");
  await shows(it.editor.locator(".cm-lintRange-error"), /^%missing$/);
  await shows(it.diagnostics, "undeclared");
  await shows(it.page.getByRole("region", { name: "Step" }), "last good trace");
  await shows(it.ir, "arith.xori");

  await it.page.getByTitle("Go to line 6").click();
  await it.page.keyboard.press("Home");
  await it.page.keyboard.press("Shift+End");
  await it.page.keyboard.type("return %c : i64");
  await it.compiled();
  assert.equal(await it.editor.locator(".cm-lintRange-error").count(), 0);
});

check("a misspelt pass is named, and the last good trace stays", async (it) => {
  await it.openText(TWICE, "--cse");
  await it.field("Passes to run").fill("--cse --canonicalise");
  await shows(it.diagnostics, "canonicalize");
  await shows(it.page.getByRole("region", { name: "Step" }), "last good trace");
  assert.equal(await it.selected.textContent(), "cse");
});

check("a diagnostic's fix is one click, and markup in a source stays text", async (it) => {
  await it.openText(TWICE, "--cse");
  await it.paste('"mine.op"() {note = "<img src=x>"} : () -> ()');
  await it.diagnostics.getByRole("button", { name: /unregistered/i }).click();
  await shows(it.ir, "<img src=x>");
  assert.equal(await it.page.locator("img[src=x]").count(), 0);
});

check("a draft outlives a reload, an example and a fresh visit", async (it) => {
  await it.openText(TWICE, "--cse");
  await it.editor.press("Control+End");
  await it.page.keyboard.type("// naïve 😀 draft");
  await it.page.reload();
  await shows(it.editor, "// naïve 😀 draft");
  assert.equal(await it.field("Passes to run").inputValue(), "--cse");

  await it.pick("Kernel", "gelu");
  await shows(it.editor, "tf.Tanh");
  await it.open();
  await shows(it.editor, "// naïve 😀 draft");
});

check("the address alone carries a view to someone else", async (it) => {
  await it.openText(TWICE, "--cse --convert-arith-to-llvm");
  await it.selectStep("cse");
  await it.button("Diff").click();
  const address = it.page.url();
  await it.open("?example=tiling");
  await it.page.evaluate(() => localStorage.clear());
  await it.page.goto(address);
  await shows(it.editor, "@twice");
  await shows(it.ir.locator(".diff-removed"), "arith.addi");
});

check("a damaged address says so, and still opens", async (it) => {
  await it.page.goto("./?#source=AAAA");
  await shows(it.page.getByRole("alert"), "damaged");
  assert.equal(await it.editor.textContent(), "");
  await it.open("?example=tiling&opt_level=9");
  await shows(it.notice, "from 0 to 3");
});

check("a dropped file opens, and its RUN line is offered", async (it) => {
  await it.open();
  const file = `// RUN: mlir-opt %s \\\n// RUN:   --cse | FileCheck %s\n${TWICE}`;
  await it.drop("twice.mlir", `\uFEFF${file.replaceAll("\n", "\r\n")}`);
  await it.button("Use RUN line").click();
  await it.compiled();
  const names = await it.passes.getByRole("option").locator(".name").allTextContents();
  assert.deepEqual(names.slice(1), ["parse", "cse"]);

  await it.drop("twice.bin", "ML\u00efR\0");
  await shows(it.notice, "is not text");
  await it.drop("twice.mlirbc", "ML\u00efR\0");
  await shows(it.notice, "was not opened");
  await shows(it.editor, "@twice");
});

check("a pasted template needs no switch", async (it) => {
  await it.openText(TEMPLATE);
  assert.equal(await it.field("Element type").inputValue(), "f32");
  await it.run("[1, 5]", "3");
  assert.deepEqual(await it.table(), [["true", "false"]]);
});

check("picking a kernel and a type, and Back", async (it) => {
  await it.open();
  await it.pick("Kernel", "add_v2");
  await shows(it.editor, "tf.AddV2");
  await it.selectStep("expand-template");
  await it.pick("Element type", "i16");
  await shows(it.ir, "tensor<*xi16>");
  await it.page.goBack();
  await shows(it.ir, "tensor<*xf32>");
  assert.equal(await it.field("Element type").inputValue(), "f32");
});

check("a lost server is named, and trying again works", async (it) => {
  await it.open("?example=tiling");
  await it.page.route("**/compile/stream", (route) => route.abort(), { times: 1 });
  await it.button("Generic").click();
  await shows(it.diagnostics, "does not answer");
  await it.button("Try again").click();
  await shows(it.ir, '"affine.for"');
});
