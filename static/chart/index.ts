// What `web/src/controls/chart.rs` imports. It only drives uPlot, which it fetches on demand.

import type uPlot from "uplot";
import { type Json, read } from "../wire/json";
import type { ChartSpec, Marks } from "../wire/types";
import { axis, short } from "./axis";

/** Dashes tell the series apart for those who cannot tell the colours. */
const STROKES: [string, number[]][] = [
  ["--accent", []],
  ["--ir-type", [7, 3]],
  ["--ir-number", [2, 3]],
  ["--ir-symbol", [9, 3, 2, 3]],
];
const HEIGHT = 170;

export class Chart {
  private plot?: uPlot;
  private readonly scheme = matchMedia("(prefers-color-scheme: dark)");
  private readonly repaint = () => this.plot?.redraw(false);
  private readonly resizing = new ResizeObserver(() => this.plot?.setSize(this.size()));

  constructor(private readonly parent: HTMLElement) {
    this.resizing.observe(parent);
    this.scheme.addEventListener("change", this.repaint);
  }

  async draw(json: Json<ChartSpec>): Promise<void> {
    const { default: Plot } = await import("uplot");
    if (!this.parent.isConnected) return;
    const spec = read(json);
    const drawn = spec.series.flatMap(({ ys }) => ys.filter((value) => value !== null));
    const [x, y] = [axis(spec.x, spec.xs), axis(spec.y, drawn)];
    const places = spec.series.map(({ ys }) => ys.map((it) => (it === null ? it : y.place(it))));
    const withZero: uPlot.Range.Function = (_, least, most) => [
      1.1 * Math.min(least, 0),
      1.1 * Math.max(most, 0) || 1,
    ];
    const options: uPlot.Options = {
      ...this.size(),
      padding: [8, 22, 0, 0],
      scales: { x: { time: false }, y: spec.marks === "both" ? { range: withZero } : {} },
      axes: [this.styled({ ...x.options, size: 24 }), this.styled({ ...y.options, size: 52 })],
      cursor: { y: false, drag: { x: false } },
      series: [
        { label: spec.x.label, value: readout(spec.xs) },
        ...spec.series.map(({ label, ys }, index) => ({
          ...this.marks(spec.marks, index),
          label,
          value: readout(ys),
        })),
      ],
    };
    this.plot?.destroy();
    this.plot = new Plot(options, [spec.xs.map(x.place), ...places], this.parent);
  }

  close(): void {
    this.resizing.disconnect();
    this.scheme.removeEventListener("change", this.repaint);
    this.plot?.destroy();
  }

  private size() {
    return { width: this.parent.clientWidth, height: HEIGHT };
  }

  /** Read at each paint, so that a chart follows a change between light and dark. */
  private colour(name: string) {
    return () => getComputedStyle(this.parent).getPropertyValue(name);
  }

  private styled(options: uPlot.Axis): uPlot.Axis {
    const font = "11px system-ui, sans-serif";
    return {
      ...options,
      font,
      labelFont: font,
      labelSize: 16,
      stroke: this.colour("--dim"),
      grid: { stroke: this.colour("--rule"), width: 1 },
      ticks: { show: false },
    };
  }

  private marks(marks: Marks, index: number): uPlot.Series {
    const [name, dash] = STROKES[index % STROKES.length]!;
    const stroke = this.colour(name);
    const points = { show: marks !== "line", size: marks === "dots" ? 2 : 6, width: 0 };
    const line = marks === "dots" ? { paths: () => null } : { width: 1.5, dash };
    return { stroke, ...line, points: { ...points, fill: stroke } };
  }
}

/** The legend's text for the point under the pointer. */
function readout(values: (number | null)[]): uPlot.Series.Value {
  return (_plot, _place, _series, index) => {
    const value = index === null ? null : values[index];
    return typeof value === "number" ? short(value) : "";
  };
}
