// A server that is busy, and a job that is slow.

import assert from "node:assert/strict";
import { shows, SPIN } from "./playground";
import { check } from "./site";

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
