// Made from `web/wire`, by: cd web && LOWERDECK_BLESS=1 cargo test -p lowerdeck-wire

/** An atomic counts as a store. */
export type Access = "global-load" | "global-store" | "shared-load" | "shared-store";

export type ChartAxis = {
  /** The base of a logarithmic axis. */
  base: number | null;
  label: string;
};

export type ChartSpec = {
  marks: Marks;
  series: Series[];
  x: ChartAxis;
  /** Rising. */
  xs: number[];
  y: ChartAxis;
};

/** Named like the page's `ir-*` classes. */
export type Colour = "plain" | "comment" | "keyword" | "string" | "number" | "type" | "op" | "value" | "attribute" | "symbol";

/** What a person did in a view. */
export type Deed = {
  anchor: [number, number];
} | {
  choose: [number, number];
} | {
  uses: [number, number];
} | {
  scroll: [number, number];
} | {
  edit: string;
};

export type DerivedAttribute = {
  /** `PARAMS_RAGGED_RANK` */
  name: string;
  /** As MLIR prints it: `2 : i64`. */
  value: string;
};

/** What a hover on an op shows. */
export type DerivedRow = {
  attributes: DerivedAttribute[];
  op: string;
  row: number;
};

/** Rows that stand folded, from the first to the last. */
export type FoldedRows = {
  first: number;
  label: string;
  last: number;
};

/** What a run did on a GPU, real or simulated. */
export type GpuRun = {
  /** The card's name. A simulation has none. */
  card?: string | null;
  copied_bytes: number;
  /** How many copies the first call made to, from and on the device, and their bytes. */
  copies: number;
  /** How long a card took over the first call's copies, which `nanos` leaves out. */
  copy_nanos?: number | null;
  /** How many kernels the first call launched. */
  launched: number;
  /** The first of those launches. */
  launches: Launch[];
  /** Only a simulation counts this. These are counts, and no times. */
  traffic?: Traffic[];
};

/** Between the indices of two nodes. */
export type GraphEdge = {
  from: number;
  /** Else it passes control. */
  is_value: boolean;
  to: number;
};

export type GraphNode = {
  /** Lines to stand under its label. */
  facts: string[];
  line: number;
  name: string;
  values: string;
};

export type GraphSpec = {
  edges: GraphEdge[];
  nodes: GraphNode[];
};

/** A row's share of a run's time, from 0 to 1. */
export type Heat = {
  row: number;
  share: number;
};

/** What a name stands for. Search results are grouped by it. */
export type Kind = "op" | "pass" | "dialect" | "type" | "attribute" | "interface" | "trait" | "enum" | "alias" | "function" | "variable" | "namespace" | "macro" | "file" | "record" | "class";

export type Launch = {
  /** Threads in a block, likewise. */
  block: [number, number, number];
  /** Blocks, along x, y and z. */
  grid: [number, number, number];
  kernel: string;
  /** It is known where `ptxas` is installed. */
  occupancy?: Occupancy | null;
  /** Shared memory that the launch adds to the kernel's own. */
  shared_bytes: number;
  /** The buffers that it wrote. Only a simulation sees that. */
  writes?: Writes[];
};

export type Line = {
  /** In order, and never overlapping. The text between them is plain. */
  spans?: Span[];
  text: string;
};

export type LinePaint = {
  /** Of the whole line. */
  class: string;
  tints: Tint[];
};

/** `GET /api/v1/lines/{path}?from=1801&to=2100`: both ends included, and at most 2,000 lines. */
export type Lines = {
  from: number;
  lines: Line[];
  /** The items of every depth that start on these lines. */
  outline: OutlineItem[];
  /** The pages that the spans lead to. */
  targets: string[];
};

/** A row that is lit, or a part of one. */
export type Lit = {
  class: string;
  part: [number, number] | null;
  row: number;
};

/** A word, or a few, on one line. */
export type Mark = {
  column: number;
  file: string;
  length: number;
  line: number;
};

export type Marks = "line" | "dots" | "both";

/** `open` is as `push`, to another text. */
export type Move = "replace" | "push" | "open";

/** `GET /api/v1/names`: each name with its summary, in alphabetical order. */
export type Names = {
  ops: [string, string][];
  passes: [string, string][];
};

/** A note, under a row. */
export type NoteRow = {
  /** The number of the line that it is about. */
  line: number;
  row: number;
  text: string;
};

/** How many warps a multiprocessor can hold at once, by CUDA's table of its architecture. */
export type Occupancy = {
  /** `threads`, `blocks`, `registers` or `shared memory`. */
  limited_by: string;
  most_warps: number;
  warps: number;
};

export type OutlineItem = {
  /** 0 for what is in no class. */
  depth: number;
  end: number;
  kind: Kind;
  line: number;
  name: string;
};

/** From an `#ifdef GET_OP_CLASSES`, or the like, to its `#endif`. */
export type Section = {
  end: number;
  line: number;
  name: string;
};

export type Series = {
  label: string;
  /** A value that is not finite is a gap. */
  ys: (number | null)[];
};

export type Severity = "error" | "warning" | "note";

/** Start offset, end offset, colour, and an index into `targets` if it is a link. */
export type Span = [number, number, Colour, number | null];

/** What can be folded in a file: lines from a first to a last, and `#ifdef` sections. */
export type Structure = {
  folds: [number, number][];
  sections: Section[];
};

export type Tint = {
  class: string;
  from: number;
  to: number;
};

/** The accesses of one kind that one line makes in one kernel, over all the first call's launches. */
export type Traffic = {
  access: Access;
  /** Of shared memory: `transactions` less `fewest`. */
  bank_conflicts?: number | null;
  /** What the threads asked for. */
  bytes: number;
  /** Of global memory: `fewest` over `transactions`. */
  coalescing?: number | null;
  /** The fewest transactions that could have served those requests. */
  fewest: number;
  kernel: string;
  /** Of the source. */
  line: number | null;
  /** One for each instruction that a warp runs. */
  requests: number;
  /** Sectors of 32 bytes of global memory, or passes over the banks of shared memory. */
  transactions: number;
};

/** A diagnostic at a word. Its line and its column count from 1, the column in characters. */
export type Underline = {
  column: number;
  line: number;
  message: string;
  severity: Severity;
};

/** Which block and thread wrote each element of a buffer. */
export type Writes = {
  /** That of the output which the buffer became, if any; else just the number of its elements. */
  shape: number[];
  /** For the first elements, in row-major order: the last block and thread to write it, if one
   * did. Each is one number, in which x varies fastest. */
  writers: ([number, number] | null)[];
};
