// A server that is busy, and a job that is slow.

import assert from "node:assert/strict";
import { shows, SPIN } from "./playground";
import { check, flags } from "./site";

flags.push("--workers=2");

const FULL = { status: 503, headers: { "Retry-After": "1" }, json: { error: "The queue is full" } };

check("a full queue is waited out", async (it) => {
  let refusals = 0;
  await it.page.route("**/compile/stream", (route) => (refusals++, route.fulfill(FULL)), {
    times: 2,
  });
  await it.open("?kernel=neg&in1=[1, 2]");
  assert.deepEqual(await it.table(), [["-1.0", "-2.0"]]);
  assert.equal(refusals, 2);
});

check("a queue that stays full is reported, and can be tried again", async (it) => {
  await it.page.route("**/compile/stream", (route) => route.fulfill(FULL));
  await it.page.goto("./?kernel=neg&in1=[1, 2]");
  await shows(it.diagnostics, "The queue is full");
  await it.page.unrouteAll();
  await it.button("Try again").click();
  assert.deepEqual(await it.table(), [["-1.0", "-2.0"]]);
});

check("steps appear and can be read while their job still runs", async (it) => {
  // With `specialize` the run is part of the compile's job, which this input keeps from ending.
  await it.openText(SPIN);
  await it.field("Input 1").fill("true");
  await it.page.getByRole("button", { name: "Options" }).click();
  await it.field("Specialize to the inputs").check();
  await it.page.keyboard.press("Escape");
  await shows(it.passes, "working…");
  await it.selectStep("parse");
  await shows(it.ir, "cf.cond_br");
  assert.equal(await it.page.locator(".status").textContent(), "Compiling…");

  await it.field("Input 1").fill("false");
  await it.compiled();
  assert.equal(await it.passes.getByText("working…").count(), 0);
});

check("after a restart of the server, the compile and the run come by themselves", async (it) => {
  await it.open("?kernel=neg&in1=[1, 2]");
  await it.table();
  const away = () => it.page.route("**/compile/stream", (route) => route.abort(), { times: 1 });
  await away();
  await it.run("[3]");
  await shows(it.results, "does not answer");
  assert.deepEqual(await it.table(), [["-3.0"]]);
  await away();
  await it.button("Generic").click();
  await shows(it.diagnostics, "does not answer");
  await it.compiled();
});

check("a job that has to wait shows its place", async (it) => {
  await it.openText(SPIN);
  const spinning = new AbortController();
  const body = JSON.stringify({ source: SPIN, run: { inputs: [{ data: [true] }] } });
  const spin = () =>
    fetch(new URL("api/v1/compile", it.page.url()), {
      method: "POST",
      body,
      signal: spinning.signal,
    });
  for (let count = 0; count < 6; count++) spin().catch(() => {});
  try {
    await it.run("true");
    await shows(it.page.locator(".run > header"), /Waiting: number \d in line/);
    await it.button("Stop").click();
    await it.run("false");
    assert.deepEqual(await it.table(), [["false"]]);
  } finally {
    spinning.abort();
  }
});
