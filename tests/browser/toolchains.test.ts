import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { shows, TWICE } from "./playground";
import { check, flags } from "./site";

const { MLIR_SYS_220_PREFIX = "/usr/lib/llvm-22" } = process.env;
flags.push(`--toolchain=old=${MLIR_SYS_220_PREFIX}/../llvm-19/bin/mlir-opt`);

check("a toolchain is picked, completes its passes, and is compared in one click", async (it) => {
  await it.openText(TWICE, "cse,auto");
  await it.pick("Toolchain", "old");
  await shows(it.passes, "hand-over");
  await it.run("1");
  assert.deepEqual(await it.table(), [["3"]]);

  await it.pick("Compare with toolchain", "builtin");
  await it.button("Run both").click();
  await shows(it.page.locator(".verdict"), "outputs are the same");
  await it.page.reload();
  await it.compiled();
  assert.equal(await it.field("Toolchain").inputValue(), "old");

  // MLIR 22 has no such pass.
  await it.field("Passes to run").fill("");
  await it.field("Passes to run").pressSequentially("finalizing-b");
  await shows(it.page.getByRole("listbox", { name: "Completions" }), "finalizing-bufferize");
});

check("a link names its tool, and a notebook can frame it", async (it) => {
  await it.open("?example=jax_mlp");
  const post = async (route: string, data: object) =>
    (await (await it.page.request.post(`api/v1/${route}`, { data })).json()) as Record<
      string,
      string
    >;
  const { id } = await post("compile", { source: TWICE, toolchain: "old", pipeline: "cse,auto" });
  const { url } = await post("links", { trace: id });
  // Chromium lets only a page from this machine frame one from this machine.
  const notebook = createServer((_, response) => {
    response.setHeader("content-type", "text/html");
    response.end(`<iframe src="${url}?embed=1" width="1000" height="640"></iframe>`);
  });
  await once(notebook.listen(0, "127.0.0.1").unref(), "listening");
  await it.page.goto(`http://127.0.0.1:${(notebook.address() as AddressInfo).port}`);
  const frame = it.page.frameLocator("iframe");
  await shows(frame.locator(".link-head"), /old \(.*version 19/);
  await frame.getByRole("listbox", { name: "Passes" }).getByText("cse", { exact: true }).click();
  await frame.getByRole("heading", { name: "cse", exact: true }).waitFor();
});
