// Pans and zooms a drawing, by pointer, wheel and keys.

/** Below this a label cannot be read, so a large drawing opens in part. */
const LEGIBLE = 0.6;
const STEP = 60;

export class Camera {
  private x = 0;
  private y = 0;
  private scale = 1;
  private size = { width: 0, height: 0 };
  /** How far the pointer has moved since it went down. A drag is no click. */
  dragged = 0;

  constructor(
    private readonly frame: SVGSVGElement,
    private readonly drawing: SVGGElement,
  ) {
    let last: PointerEvent | undefined;
    frame.addEventListener("pointerdown", (event) => ([last, this.dragged] = [event, 0]));
    frame.addEventListener("pointermove", (event) => {
      if (!event.buttons || last?.pointerId !== event.pointerId) return;
      const [x, y] = [event.clientX - last.clientX, event.clientY - last.clientY];
      [last, this.dragged] = [event, this.dragged + Math.hypot(x, y)];
      this.pan(x, y);
    });
    frame.addEventListener("wheel", (event) => this.turn(event), { passive: false });
  }

  /** Gives whether the key was one of the camera's. */
  press(key: string): boolean {
    const actions: Record<string, () => void> = {
      ArrowLeft: () => this.pan(STEP, 0),
      ArrowRight: () => this.pan(-STEP, 0),
      ArrowUp: () => this.pan(0, STEP),
      ArrowDown: () => this.pan(0, -STEP),
      "+": () => this.zoom(1.25),
      "=": () => this.zoom(1.25),
      "-": () => this.zoom(0.8),
      "0": () => this.fit(0),
    };
    actions[key]?.();
    return key in actions;
  }

  open(size: { width: number; height: number }): void {
    this.size = size;
    this.fit(LEGIBLE);
  }

  /** Brings a point of the drawing into the middle, unless it is well in sight. */
  reveal({ x, y }: { x: number; y: number }): void {
    const { clientWidth: width, clientHeight: height } = this.frame;
    const [left, top] = [this.x + x * this.scale, this.y + y * this.scale];
    const isOut = (at: number, room: number) => at < 12 || at > room - 12;
    if (isOut(left, width) || isOut(top, height)) this.pan(width / 2 - left, height / 2 - top);
  }

  private fit(least: number): void {
    const { clientWidth: width, clientHeight: height } = this.frame;
    this.scale = Math.max(least, Math.min(1, width / this.size.width, height / this.size.height));
    this.x = (width - this.size.width * this.scale) / 2;
    this.y = Math.max(0, (height - this.size.height * this.scale) / 2);
    this.pan(0, 0);
  }

  /** A pinch on a touchpad arrives as the wheel with Ctrl. */
  private turn(event: WheelEvent): void {
    event.preventDefault();
    if (!event.ctrlKey && !event.metaKey) return this.pan(-event.deltaX, -event.deltaY);
    const { left, top } = this.frame.getBoundingClientRect();
    const factor = Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 100);
    this.zoom(factor, event.clientX - left, event.clientY - top);
  }

  private zoom(by: number, x = this.frame.clientWidth / 2, y = this.frame.clientHeight / 2): void {
    const factor = Math.max(0.02, Math.min(3, this.scale * by)) / this.scale;
    this.scale *= factor;
    this.pan((this.x - x) * (factor - 1), (this.y - y) * (factor - 1));
  }

  private pan(x: number, y: number): void {
    [this.x, this.y] = [this.x + x, this.y + y];
    this.drawing.setAttribute("transform", `translate(${this.x} ${this.y}) scale(${this.scale})`);
  }
}
