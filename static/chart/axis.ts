// Brings any doubles into the range where uPlot can place ticks, and labels them.

import type uPlot from "uplot";
import type { ChartAxis } from "../wire/types";

export interface Axis {
  place: (value: number) => number;
  options: uPlot.Axis;
}

export function axis({ label, base }: ChartAxis, values: number[]): Axis {
  if (base) {
    const name = (power: number) => (base === 10 ? `1e${power}` : short(base ** power));
    const place = (value: number) => Math.log2(value) / Math.log2(base);
    const hasTickEach = base === 2 && values.length <= 8;
    return {
      place,
      options: {
        label,
        ...(hasTickEach && { splits: values.map(place) }),
        incrs: [1, 2, 5, 10, 20, 50, 100, 200],
        values: (_, powers) => powers.map(name),
      },
    };
  }
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const isNarrow = low < high && high - low < 1e-4 * Math.abs(low);
  const offset = isNarrow ? low : 0;
  const power = Math.floor(Math.log10(Math.max(Math.abs(low - offset), Math.abs(high - offset))));
  const unit = Number.isFinite(power) && Math.abs(power) > 3 ? `1e${Math.max(power, -323)}` : "1";
  if (offset) label += ` ${offset < 0 ? "+" : "−"} ${Math.abs(offset)}`;
  if (unit !== "1") label += `, in units of ${unit}`;
  return {
    place: (value) => (value - offset) / Number(unit),
    options: { label, values: (_, ticks) => ticks.map(short) },
  };
}

export function short(value: number): string {
  return String(Number(value.toPrecision(7)));
}
