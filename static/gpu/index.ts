// What `web/src/controls/gpu.rs` imports. The drawing is loaded when it is first asked for.

import type { Json } from "../wire/json";
import type { GpuRun } from "../wire/types";

export async function drawLaunches(parent: HTMLElement, json: Json<GpuRun>): Promise<void> {
  (await import("./launches")).draw(parent, json);
}
