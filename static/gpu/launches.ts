// A run's launches: the sizes of one, and a map of each buffer that it wrote.

import { type Json, read } from "../wire/json";
import type { GpuRun, Launch, Writes } from "../wire/types";
import { ElementMap } from "./element-map";
import { count, elementOf, placeIn, product, sizesOf } from "./words";

const INVITATION = "Point at an element to see who wrote it.";

function add<K extends keyof HTMLElementTagNameMap>(
  parent: Element,
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> = {},
): HTMLElementTagNameMap[K] {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

export function draw(parent: HTMLElement, json: Json<GpuRun>): void {
  const { launched, launches } = read(json);
  parent.replaceChildren();
  if (launches.length === 0) {
    add(parent, "p", { textContent: "This call launched no kernel." });
    return;
  }
  if (launched > 1) {
    const picker = add(parent, "select", { ariaLabel: "Launch" });
    launches.forEach(({ kernel }, at) => {
      picker.add(new Option(`Launch ${at + 1} of ${launched}: ${kernel}`));
    });
    picker.onchange = () => show(body, launches[picker.selectedIndex]!);
  }
  const body = add(parent, "div");
  show(body, launches[0]!);
}

function show(parent: HTMLElement, launch: Launch): void {
  parent.replaceChildren();
  add(parent, "p", { className: "sizes", textContent: sizesOf(launch), title: launch.kernel });
  if (launch.occupancy) {
    const { warps, most_warps, limited_by } = launch.occupancy;
    const textContent = `Occupancy: ${warps} of ${most_warps} warps, limited by ${limited_by}.`;
    add(parent, "p", { className: "key", textContent });
  }
  for (const writes of launch.writes ?? []) figure(add(parent, "figure"), launch, writes);
}

function figure(parent: HTMLElement, launch: Launch, writes: Writes): void {
  const readout = add(parent, "p", { className: "readout", ariaLive: "polite" });
  const canvas = add(parent, "canvas", {
    tabIndex: 0,
    role: "application",
    ariaLabel: "Which block and thread wrote each element. The arrow keys move.",
  });
  const caption = add(parent, "p", { className: "key" });
  const [all, drawn] = [product(writes.shape), writes.writers.length];
  const whole = writes.shape.length > 1 ? `${writes.shape.join("×")} elements` : "";
  const extent = (drawn < all ? `The first ${drawn} of ` : "") + (whole || count(all, "element"));
  const map = new ElementMap(canvas, writes, (index) => {
    readout.textContent = index === undefined ? INVITATION : describe(launch, writes, map, index);
    const rows = map.isWrapped ? `, ${map.columns} to a row` : "";
    const thread = map.isNumbered ? "number" : "patch";
    caption.textContent = `${extent}${rows}. A colour is a block, and a ${thread} a thread.`;
  });
}

function describe(launch: Launch, writes: Writes, map: ElementMap, index: number): string {
  const [element, writer] = [`Element ${elementOf(writes.shape, index)}`, writes.writers[index]];
  if (!writer) return `${element}: no thread wrote it.`;
  const written = map.countWrittenBy(writer);
  const [block, thread] = [placeIn(launch.grid, writer[0]), placeIn(launch.block, writer[1])];
  const more = written > 1 ? `, which wrote ${written}` : "";
  return `${element}: block ${block}, thread ${thread}${more}.`;
}
