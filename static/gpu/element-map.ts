// A buffer's elements as cells, coloured by the block and the thread that wrote each.

import type { Writes } from "../wire/types";

type Writer = Writes["writers"][number];

/** A cell's side in pixels: the least, the most, and the least that has room for a number. */
const [LEAST, MOST, NUMBERED] = [4, 34, 21];
/** The height that cells shrink to fit in, as far as they may. */
const HEIGHT = 280;
/** In degrees. Steps of the golden angle keep neighbours apart, whatever the grid's width. */
const [FIRST_HUE, HUE_STEP] = [250, 137.5];

const darkness = matchMedia("(prefers-color-scheme: dark)");

function isSame(a: Writer | undefined, b: Writer | undefined): boolean {
  return Boolean(a && b && a[0] === b[0] && a[1] === b[1]);
}

export class ElementMap {
  columns = 1;
  /** The rows are not the tensor's own. */
  isWrapped = false;
  isNumbered = false;
  private side = MOST;
  private chosen?: number;

  /** `onPaint` takes the element that is pointed at. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly writes: Writes,
    private readonly onPaint: (index?: number) => void,
  ) {
    const gone = new AbortController();
    darkness.addEventListener("change", () => this.paint(), { signal: gone.signal });
    new ResizeObserver(([entry]) => {
      if (!canvas.isConnected) return gone.abort();
      // In the next frame, since a new height is one more change of size.
      requestAnimationFrame(() => this.arrange(entry!.contentRect.width));
    }).observe(canvas.parentElement!);
    canvas.onpointermove = canvas.onpointerdown = ({ offsetX, offsetY }) => {
      const column = Math.min(Math.floor(offsetX / this.side), this.columns - 1);
      this.choose(Math.floor(offsetY / this.side) * this.columns + column);
    };
    canvas.onpointerleave = ({ pointerType }) => {
      if (pointerType === "mouse" && document.activeElement !== canvas) this.release();
    };
    canvas.onfocus = () => this.choose(this.chosen ?? 0);
    canvas.onblur = () => this.release();
    canvas.onkeydown = (event) => this.press(event);
  }

  countWrittenBy(writer: Writer): number {
    return this.writes.writers.filter((other) => isSame(other, writer)).length;
  }

  private press(event: KeyboardEvent): void {
    const at = this.chosen ?? 0;
    const places: Record<string, number> = {
      ArrowLeft: at - 1,
      ArrowRight: at + 1,
      ArrowUp: at - this.columns,
      ArrowDown: at + this.columns,
      Home: 0,
      End: this.writes.writers.length - 1,
    };
    if (event.altKey || !(event.key in places)) return;
    event.preventDefault();
    this.choose(places[event.key]!);
  }

  private choose(index: number): void {
    if (index === this.chosen || !(index in this.writes.writers)) return;
    this.chosen = index;
    this.paint();
  }

  private release(): void {
    this.chosen = undefined;
    this.paint();
  }

  /** Keeps the tensor's rows if they fit. Else a row is a power of two, as most blocks are. */
  private arrange(width: number): void {
    const { shape, writers } = this.writes;
    const sideFor = (columns: number) =>
      Math.floor(Math.min(MOST, width / columns, HEIGHT / Math.ceil(writers.length / columns)));
    const own = shape.at(-1) ?? 1;
    const isOwn = shape.length > 1 ? own > 1 && own * LEAST <= width : own * NUMBERED <= width;
    const fitting = [8, 16, 32, 64, 128, 256].filter((it) => it === 8 || it * LEAST <= width);
    const best = fitting.reduce((best, it) => (sideFor(it) >= sideFor(best) ? it : best));
    this.columns = isOwn ? own : Math.min(best, writers.length);
    this.isWrapped = this.columns !== own;
    this.side = Math.max(LEAST, sideFor(this.columns));
    this.isNumbered = this.side >= NUMBERED;
    this.paint();
  }

  private paint(): void {
    const { canvas, columns, side, chosen } = this;
    const { writers } = this.writes;
    const [width, height] = [columns * side, Math.ceil(writers.length / columns) * side];
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
    const pen = canvas.getContext("2d")!;
    const style = getComputedStyle(canvas);
    const [ink, paper, rule] = ["--ink", "--paper", "--rule"].map((it) =>
      style.getPropertyValue(it),
    ) as [string, string, string];
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { font: style.font, textAlign: "center", textBaseline: "middle" });
    const corner = (at: number) =>
      [(at % columns) * side, Math.floor(at / columns) * side] as const;
    const lit = chosen === undefined ? undefined : writers[chosen];
    // Only threads are parted, so that the elements of one make a patch.
    const gap = (a: Writer, b?: Writer) => (side < 7 || isSame(a, b) ? 0 : 1);
    writers.forEach((writer, index) => {
      const [[x, y], isLit] = [corner(index), isSame(writer, lit)];
      pen.globalAlpha = lit && writer?.[0] !== lit[0] ? 0.4 : 1;
      pen.fillStyle = isLit ? ink : writer ? colourOf(writer) : rule;
      const [right, below] = [writers[index + 1], writers[index + columns]];
      pen.fillRect(x, y, side - gap(writer, right), side - gap(writer, below));
      pen.fillStyle = isLit ? paper : ink;
      if (writer && this.isNumbered) pen.fillText(`${writer[1]}`, x + side / 2, y + side / 2, side);
    });
    if (chosen !== undefined) {
      const [x, y] = corner(chosen);
      Object.assign(pen, { globalAlpha: 1, lineWidth: 2, strokeStyle: ink });
      pen.strokeRect(x - 2, y - 2, side + 3, side + 3);
    }
    this.onPaint(chosen);
  }
}

function colourOf([block, thread]: [number, number]): string {
  const lightness = (darkness.matches ? [0.5, 0.42] : [0.76, 0.85])[thread % 2];
  return `oklch(${lightness} 0.11 ${(FIRST_HUE + block * HUE_STEP) % 360})`;
}
