// What `web/src/controls/graph.rs` imports. It draws what dagre lays out.

import { type Json, read } from "../wire/json";
import type { GraphNode, GraphSpec } from "../wire/types";
import { Camera } from "./camera";
import type { Placed, Size } from "./layout";

/** Of a character of the labels' font. */
const CHARACTER = 6.6;
const HEIGHT = 22;
/** Of each line under the label. */
const FACT_HEIGHT = 14;
const MAX_LABEL = 44;

function add<K extends keyof SVGElementTagNameMap>(
  parent: Element,
  tag: K,
  attributes: Record<string, string | number> = {},
): SVGElementTagNameMap[K] {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  return parent.appendChild(element);
}

function labelOf({ values, name }: GraphNode): [string, string] {
  const room = Math.max(8, MAX_LABEL - name.length);
  const start = values.length > room ? `${values.slice(0, room - 1)}…` : values;
  return [start && `${start} `, name];
}

/** A long device or function ends with what tells it from the others. */
function factsOf(node: GraphNode): string[] {
  return node.facts.map((fact) =>
    fact.length > MAX_LABEL ? `…${fact.slice(1 - MAX_LABEL)}` : fact,
  );
}

function sizeOf(node: GraphNode): Size {
  const lines = [labelOf(node).join(""), ...factsOf(node)];
  const width = Math.max(...lines.map((line) => line.length)) * CHARACTER + 14;
  return { width, height: HEIGHT + (lines.length - 1) * FACT_HEIGHT };
}

/** Passes by the bends in curves. */
function pathOf([start, ...rest]: Placed["edges"][number]): string {
  const curves = rest.map(({ x, y }, index) => {
    const next = rest[index + 1];
    return next ? `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}` : `L${x} ${y}`;
  });
  return `M${start?.x} ${start?.y}${curves.join("")}`;
}

export class Graph {
  private readonly drawing: SVGGElement;
  private readonly camera: Camera;
  private nodes: { element: SVGGElement; line: number; x: number; y: number }[] = [];
  private edges: { element: SVGPathElement; ends: number[] }[] = [];
  private lit: number[] = [];
  private wanted = "";

  constructor(
    parent: HTMLElement,
    private readonly onChoose: (line: number) => void,
  ) {
    const frame = add(parent, "svg", { tabindex: 0, role: "group", "aria-label": "Dataflow" });
    const shape = { viewBox: "0 0 6 6", refX: 6, refY: 3, markerWidth: 6, markerHeight: 6 };
    const arrow = add(frame, "marker", { id: "arrow", orient: "auto", ...shape });
    add(arrow, "path", { d: "M0 0L6 3L0 6z" });
    this.drawing = add(frame, "g");
    this.camera = new Camera(frame, this.drawing);
    frame.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && this.press(event.key)) event.preventDefault();
    });
  }

  async draw(json: Json<GraphSpec>): Promise<void> {
    this.wanted = json;
    const { place } = await import("./layout");
    if (this.wanted !== json) return;
    const { nodes, edges } = read(json);
    const placed = place(
      nodes.map(sizeOf),
      edges.map(({ from, to }) => [from, to]),
    );
    this.drawing.replaceChildren();
    this.edges = edges.map(({ from, to, is_value }, index) => {
      const look = { class: is_value ? "edge" : "edge control", "marker-end": "url(#arrow)" };
      const element = add(this.drawing, "path", { d: pathOf(placed.edges[index]!), ...look });
      return { element, ends: [from, to] };
    });
    this.nodes = nodes.map((node, index) => {
      const { x, y } = placed.nodes[index]!;
      return { element: this.box(node, x, y), line: node.line, x, y };
    });
    if (nodes.length > 0) this.camera.open(placed);
    this.nodes.slice(0, 1).forEach((first) => this.camera.reveal(first));
    this.light(this.lit);
  }

  /** Lights the nodes of these lines, and their edges. */
  light(lines: Iterable<number>): void {
    this.lit = [...lines];
    const isLit = (index: number) => this.lit.includes(this.nodes[index]!.line);
    this.nodes.forEach(({ element }, index) => element.classList.toggle("chosen", isLit(index)));
    this.edges.forEach(({ element, ends }) => element.classList.toggle("chosen", ends.some(isLit)));
    const first = this.nodes.find(({ line }) => line === this.lit[0]);
    if (first) this.camera.reveal(first);
  }

  press(key: string): boolean {
    const at = this.nodes.findIndex(({ element }) => element === document.activeElement);
    if (key === "Enter" && at >= 0) this.onChoose(this.nodes[at]!.line);
    else if (key !== "n" && key !== "p") return this.camera.press(key);
    else {
      const next = this.nodes.at((at + (key === "n" ? 1 : -1)) % this.nodes.length);
      next?.element.focus({ preventScroll: true });
      if (next) this.camera.reveal(next);
    }
    return true;
  }

  private box(node: GraphNode, x: number, y: number): SVGGElement {
    const [{ values, name, line, facts }, { width, height }] = [node, sizeOf(node)];
    const description = [`${values} ${name}`.trim(), ...facts, `line ${line}`].join(", ");
    const box = add(this.drawing, "g", {
      class: "node",
      transform: `translate(${x} ${y})`,
      role: "button",
      tabindex: -1,
      "aria-label": description,
    });
    add(box, "title").textContent = description;
    add(box, "rect", { x: -width / 2, y: -height / 2, width, height, rx: 5 });
    const top = (HEIGHT - height) / 2;
    const text = add(box, "text", { y: top });
    for (const part of labelOf(node)) add(text, "tspan").textContent = part;
    factsOf(node).forEach((fact, at) => {
      add(box, "text", { class: "fact", y: top + (at + 1) * FACT_HEIGHT }).textContent = fact;
    });
    box.addEventListener("click", () => this.camera.dragged < 4 && this.onChoose(line));
    return box;
  }
}
