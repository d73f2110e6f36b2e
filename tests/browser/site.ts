// Starts a real server and a real browser for the tests of one file.

import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import playwright, {
  type Browser,
  type BrowserContextOptions,
  type BrowserType,
  chromium,
} from "playwright-core";
import { Playground } from "./playground";

/** Generous, since a wait ends as soon as its condition holds. */
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);

const data = fs.mkdtempSync(path.join(os.tmpdir(), "lowerdeck-browser-"));
let server: ChildProcess | undefined;
let address: Promise<string> | undefined;
let browser: Promise<Browser> | undefined;

/** More flags for the server. It starts with the first test. */
export const flags: string[] = [];

async function serve(): Promise<string> {
  const { LOWERDECK = "target/release/lowerdeck", LOWERDECK_WEB_DIR } = process.env;
  const args = ["serve", "--listen", "127.0.0.1:0", "--data", data];
  args.push(...flags);
  if (LOWERDECK_WEB_DIR) args.push("--web-dir", LOWERDECK_WEB_DIR);
  const child = spawn(LOWERDECK, args, { stdio: ["ignore", "pipe", "inherit"] });
  await once(child, "spawn");
  server = child;
  for await (const line of createInterface(child.stdout)) {
    const found = /http:\/\/127\.0\.0\.1:\d+/.exec(line);
    if (found) return `${found[0]}/`;
  }
  throw new Error(`${LOWERDECK} ended without printing its address`);
}

export function site(): Promise<string> {
  return (address ??= serve());
}

export function onPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return folders.map((folder) => path.join(folder, name)).find((file) => fs.existsSync(file));
}

/** The program that this variable names, or else one of these. */
function program(variable: string, names: string[]): string {
  const found = process.env[variable] ?? names.map(onPath).find(Boolean);
  assert(found, `Install ${names[0]}, or name it in $${variable}`);
  return found;
}

let launch = (): Promise<Browser> => {
  const executablePath = program("CHROMIUM", ["chromium", "chromium-browser"]);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
};

/** In Chromium's place, for all tests of the file. WebDriver BiDi drives a Firefox as it is released. */
export function useFirefox(): void {
  const executablePath = program("FIREFOX", ["firefox-esr", "firefox"]);
  const { _bidiFirefox } = playwright as unknown as { _bidiFirefox: BrowserType };
  launch = () => _bidiFirefox.launch({ channel: "moz-firefox", executablePath });
}

after(async () => {
  // SIGTERM would wait for the jobs that a test has left running.
  if (server?.kill("SIGINT") && server.exitCode === null) await once(server, "exit");
  fs.rmSync(data, { recursive: true, force: true });
  await (await browser)?.close();
});

/**
 * A test in a fresh profile. It fails if the page throws, calls on another host, or breaks its
 * content security policy.
 */
export function check(
  name: string,
  body: (playground: Playground) => Promise<void>,
  options: BrowserContextOptions = {},
): void {
  test(name, async () => {
    const [baseURL, chrome] = await Promise.all([site(), (browser ??= launch())]);
    const viewport = { width: 1440, height: 900 };
    const context = await chrome.newContext({ baseURL, viewport, ...options });
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    page.on("request", (request) => {
      const isOwnVisit =
        request.isNavigationRequest() && new URL(request.url()).hostname === "127.0.0.1";
      if (!request.url().startsWith(baseURL) && !isOwnVisit)
        faults.push(`fetched ${request.url()}`);
    });
    try {
      await body(new Playground(page));
    } finally {
      await context.close();
      assert.deepEqual(faults, []);
    }
  });
}
