// Launches, and places in them, in words.

import type { Launch } from "../wire/types";

/** Along x, y and z. */
type Extent = Launch["grid"];

export function product(sizes: number[]): number {
  return sizes.reduce((all, size) => all * size, 1);
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** Without the last axes, where they have one place only. */
function used(extent: Extent): number[] {
  return extent.slice(0, extent[2] > 1 ? 3 : extent[1] > 1 ? 2 : 1);
}

/** The first of the sizes varies fastest. */
function coordinates(index: number, sizes: number[]): number[] {
  return sizes.map((size, axis) => Math.floor(index / product(sizes.slice(0, axis))) % size);
}

/** `A grid of 2×2 blocks, each of 8×8 threads.` */
export function sizesOf({ grid, block, shared_bytes }: Launch): string {
  const say = (extent: Extent, noun: string) =>
    used(extent).length > 1 ? `${used(extent).join("×")} ${noun}s` : count(extent[0], noun);
  const each = product(grid) > 1 ? ", each" : "";
  const shared = shared_bytes ? `, with ${count(shared_bytes, "more byte")} of shared memory` : "";
  return `A grid of ${say(grid, "block")}${each} of ${say(block, "thread")}${shared}.`;
}

/** A block or a thread: `5`, or `(x 1, y 2)`. */
export function placeIn(extent: Extent, index: number): string {
  const place = coordinates(index, used(extent));
  return place.length > 1
    ? `(${place.map((at, n) => `${"xyz"[n]} ${at}`).join(", ")})`
    : `${index}`;
}

/** `[1, 2]`. */
export function elementOf(shape: number[], index: number): string {
  const lastFirst = coordinates(index, [...shape].reverse());
  return `[${lastFirst.reverse().join(", ")}]`;
}
