// The main flows in WebKit, through its own WebDriver.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { onPath, site } from "./site";

const skip =
  !(onPath("WebKitWebDriver") && onPath("xvfb-run")) && "needs webkit2gtk-driver and xvfb";

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

async function eventually<T>(attempt: () => Promise<T>): Promise<T> {
  for (let tries = 0; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (tries === 200) throw error;
      await setTimeout(300);
    }
  }
}

test("run, follow an op, share and look up", { skip }, async (context) => {
  const [port, root] = await Promise.all([freePort(), site()]);
  const driver = spawn("xvfb-run", ["-a", "WebKitWebDriver", `--port=${port}`], {
    stdio: "ignore",
    detached: true,
  });
  context.after(() => void process.kill(-driver.pid!));
  let session = `http://127.0.0.1:${port}/session`;
  async function call<T>(route: string, body?: object): Promise<T> {
    const answer = await fetch(
      session + route,
      body && { method: "POST", body: JSON.stringify(body) },
    );
    const { value } = (await answer.json()) as { value: T };
    assert(answer.ok, `${route} ${JSON.stringify(body)}: ${JSON.stringify(value)}`);
    return value;
  }
  const started = await eventually(() => call<{ sessionId: string }>("", { capabilities: {} }));
  session += `/${started.sessionId}`;
  const find = async (value: string) =>
    `/element/${Object.values(await eventually(() => call<object>("/element", { using: "xpath", value })))[0]}`;
  const click = (path: string) => eventually(async () => call(`${await find(path)}/click`, {}));

  await call("/url", { url: `${root}?kernel=neg&step=expand-template&in1=[1, 2]` });
  await find("//td[. = '-2.0']");
  await click("//*[@aria-label='IR']//span[contains(., 'tf.Neg')]");
  await find("//*[contains(@class, 'trail')][contains(., 'tf.Neg')]");
  await click("//button[. = 'Share']");
  await call("/url", {
    url: await call(`${await find("//input[@aria-label='Link']")}/property/value`),
  });
  await find("//*[contains(@class, 'picked')][contains(., 'tf.Neg')]");
  await call("/url", { url: `${root}ops/arith.addi` });
  await find("//a[. = 'getLhs']");
});
