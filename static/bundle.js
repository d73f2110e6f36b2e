// `node static/bundle.js BINDINGS SITE [--small]` bundles the wasm, the scripts and the styles into
// the folder SITE. A file that is already right is left alone, as the server embeds them.

import { build } from "esbuild";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { Buffer } from "node:buffer";
import { fileURLToPath } from "node:url";
import { brotliCompressSync } from "node:zlib";
import subsetFont from "subset-font";

const here = path.dirname(fileURLToPath(import.meta.url));
const [bindings, site] = process.argv.slice(2, 4).map((folder) => path.resolve(folder));
const assets = path.join(site, "assets");

// Rust imports the `index.ts` of a folder here as `lowerdeck-FOLDER`.
const glue = fs
  .readdirSync(here)
  .filter((folder) => fs.existsSync(path.join(here, folder, "index.ts")))
  .map((folder) => [`lowerdeck-${folder}`, `./${folder}/index.ts`]);

// esbuild gives a file its hashed name only if it is imported, and `parts.js` has addresses.
const parts = {
  name: "parts",
  setup: ({ onLoad }) =>
    onLoad({ filter: /[/\\]parts\.js$/ }, (file) => ({
      contents: fs.readFileSync(file.path, "utf8").replace(/"\.\/\w+\.wasm"/g, "require($&)"),
    })),
};

// Ligatures and the outer weights are half of the font, and the page shows neither.
const font = {
  name: "font",
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.woff2$/ }, async (file) => {
      const letters = String.fromCharCode(...Array(0x2300).keys());
      const variationAxes = { wght: { min: 400, max: 700 } };
      const options = { targetFormat: "woff2", noLayoutClosure: true, variationAxes };
      return {
        contents: await subsetFont(fs.readFileSync(file.path), letters, options),
        loader: "file",
      };
    }),
};

const { outputFiles } = await build({
  absWorkingDir: here,
  entryPoints: ["main.js", "icon.svg"],
  alias: { page: bindings, ...Object.fromEntries(glue) },
  loader: { ".wasm": "file", ".svg": "copy" },
  plugins: [parts, font],
  outdir: assets,
  entryNames: "[name]-[hash]",
  assetNames: "[name]-[hash]",
  chunkNames: "part-[hash]",
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: ["chrome114", "firefox125", "safari17"],
  // wasm-bindgen lists `parts.js` once for each part.
  logOverride: { "duplicate-object-key": "silent" },
  write: false,
});

const files = new Map(outputFiles.map((file) => [file.path, Buffer.from(file.contents)]));
const hashed = new Map(
  [...files.keys()]
    .map((file) => path.basename(file))
    .map((name) => [name.replace(/-\w+\./, "."), name]),
);
const html = fs
  .readFileSync(path.join(here, "index.html"), "utf8")
  .replace(/{(.+?)}/g, (_, name) => {
    if (!hashed.has(name)) throw new Error(`index.html names ${name}, which is not in the bundle`);
    return `assets/${hashed.get(name)}`;
  });
files.set(path.join(site, "index.html"), Buffer.from(html));

// Browsers take Brotli only over HTTPS or from their own machine. Zopfli's gzip is 5% below zlib's.
const PACKERS = [
  ["br", brotliCompressSync],
  ["gz", async (bytes) => (await import("@gfx/zopfli")).gzipAsync(bytes, { numiterations: 1 })],
];

// Packing takes seconds, and a name with the same hash has the same contents.
for (const [file, contents] of [...files].filter(([file]) => /\.(wasm|js|css)$/.test(file))) {
  for (const [ending, pack] of process.argv.includes("--small") ? PACKERS : []) {
    const packed = `${file}.${ending}`;
    const bytes = fs.existsSync(packed) ? fs.readFileSync(packed) : await pack(contents);
    files.set(packed, Buffer.from(bytes));
  }
}

fs.mkdirSync(assets, { recursive: true });
for (const [file, contents] of files) {
  if (!fs.existsSync(file) || !contents.equals(fs.readFileSync(file))) {
    fs.writeFileSync(file, contents);
  }
}
for (const name of fs.readdirSync(assets)) {
  if (!files.has(path.join(assets, name))) fs.rmSync(path.join(assets, name));
}
