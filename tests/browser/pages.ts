// Every page, and what can be opened on each.

import { indexed, TENSOR_HEADER, TENSOR_TD } from "./browse";
import { type Playground, TWICE } from "./playground";
import { lineNumber, link } from "./shared";

/** The name of a button to press, or something else to do; then a selector of what it shows. */
export type Opening = [string | ((it: Playground) => Promise<unknown>), string];

export interface Page {
  address: string;
  /** A selector of what comes last. */
  loaded: string;
  openings?: Opening[];
  /** It shows panes that load on demand, and is under the limit of a first load only in Brotli. */
  hasExtras?: true;
}

const PLAYGROUND: Opening[] = [
  ["Options", ".options:popover-open"],
  ["Export", ".export:popover-open pre"],
  ["Share", ".share .link-actions"],
  ["Diff", ".diff-added"],
  ["Graph", ".graph-slot svg text"],
  ["Dialects", ".lanes .count"],
  ["What can run", ".candidates details"],
  ["Compare", ".comparison .sides"],
  ["Plot", ".uplot"],
  ["Edit", ".pass-editor li"],
];

const DRAFTS: Opening[] = [
  [
    async (it) => {
      await it.run("[[1], [2]]");
      await it.table();
      await it.button("Drafts").click();
    },
    ".draft",
  ],
  [(it) => it.editor.pressSequentially("oops "), ".outdated .stale .results"],
];

const SITE: Opening[] = [
  ["All pages", ".pages:popover-open"],
  ["Search", "dialog[open]"],
  [
    async (it) => {
      await it.button("Search").click();
      await it.field("Name to find").fill("tensor.empty");
    },
    "dialog [role=option]",
  ],
];

const LINK: Opening[] = [
  ["Add a note", ".note-form"],
  ["Diff", ".diff-added"],
  ["Side by side", ".viewer-before .cm-line"],
  ["Graph", ".graph-slot svg text"],
  [(it) => it.ir.getByText("arith.xori").click(), ".trail li"],
  [(it) => lineNumber(it, 2).click(), ".picked"],
  ["Run again", ".report"],
];

const ODS: Opening[] = [
  [(it) => it.field("TableGen").pressSequentially("oops "), ".ods .stale .cm-line"],
  ["Documentation", ".prose"],
];

export async function pages(it: Playground): Promise<Page[]> {
  await indexed(it.page);
  const notes = [{ step: 1, line: 2, text: "Why twice?" }];
  const ran = await link(it, { source: TWICE, run: { inputs: [{ data: [5] }] } }, notes);
  const gpu = await link(it, {
    kernel: "neg",
    elem_type: "f32",
    target: "gpu",
    rewrites: { language: "pdll", text: "Pattern => erase op<tf.Abs>;" },
    run: { simulate: true, inputs: [{ shape: [8], fill: "iota" }] },
  });
  const listed = await it.page.request.get("api/v1/lessons");
  const { lessons } = (await listed.json()) as { lessons: { id: string }[] };
  const results = ".run[aria-busy=false] .results table";
  return [
    { address: "./", loaded: results, openings: DRAFTS },
    { address: "?kernel=tanh", loaded: results, openings: PLAYGROUND },
    { address: `s/${ran}`, loaded: ".pinned", openings: LINK },
    { address: `s/${gpu}`, loaded: ".launches canvas" },
    { address: "?example=patterns", loaded: ".rewrites .problems li", hasExtras: true },
    {
      address: "?example=gpu_transpose&step=emit-ptx",
      loaded: ".launches canvas",
      hasExtras: true,
    },
    { address: "learn", loaded: ".learn li a" },
    {
      address: `learn/${lessons[0]!.id}`,
      loaded: ".example .cm-line",
      openings: [
        [(it) => it.button("All steps").first().click(), ".explorer .cm-line"],
        ["Present", ".presenting"],
      ],
    },
    { address: "kernels?filter=abs", loaded: "td a" },
    { address: "workers", loaded: "tbody tr", openings: SITE },
    { address: "dialects", loaded: ".rows li" },
    { address: "ops/tensor.empty", loaded: ".members" },
    { address: "passes/cse", loaded: ".facts" },
    { address: `browse/${TENSOR_TD}?beside=${TENSOR_HEADER}`, loaded: ".cm-line .ir-comment" },
    { address: "ods", loaded: ".output .lit", openings: ODS },
  ];
}

export async function seen(it: Playground, selector: string): Promise<void> {
  await it.page.locator(selector).filter({ visible: true }).first().waitFor();
}
