import type { Shape, TileKey } from "../data";
import type { State } from "../state";
import { keyOf, type Run } from "./run";

/** What a selection means for the other views: a stall has a tile, a kernel and buffers too. */
export interface Focus {
  record?: number;
  shape?: Shape;
  tile?: TileKey;
  /** The tile whose banks matter, which for a memory stall may be a neighbour. */
  memory?: TileKey;
  kernel?: string;
  buffers: string[];
}

export function focusOf(run: Run, state: State): Focus {
  const record = state.stall ? run.records.find(state.stall) : undefined;
  if (record !== undefined) {
    const shape = run.records.shapeOf(record);
    const regions = shape.regions.map((region) => run.regions[region]);
    const tile = run.lanes[shape.lane].tile;
    return {
      record,
      shape,
      tile,
      memory: regions[0]?.tile ?? tile,
      kernel: shape.kernel === undefined ? undefined : run.data.kernels[shape.kernel].name,
      buffers: regions.map((region) => region.buffer),
    };
  }
  const kernel = run.kernels.get(state.kernel);
  if (kernel) {
    return { tile: keyOf(kernel), memory: keyOf(kernel), kernel: state.kernel, buffers: [] };
  }
  const buffers = buffersNamed(run, state.buffer);
  const buffer = run.buffers.get(buffers[0]);
  const tile = buffer ? keyOf(buffer) : run.tiles.has(state.tile) ? state.tile : undefined;
  return { tile, memory: tile, buffers };
}

/** One half, or all that belong to a port. */
export function buffersNamed(run: Run, name: string): string[] {
  if (run.buffers.has(name)) return [name];
  const ports = run.summary.buffers;
  return Object.hasOwn(ports, name) ? ports[name].map((buffer) => buffer.name) : [];
}

/** Whether stalls of this shape have to do with a selected tile, kernel, buffer or net. */
export function concerns(run: Run, state: State, focus: Focus, shape: Shape): boolean {
  if (focus.shape) return shape === focus.shape;
  if (focus.kernel) return run.data.kernels[shape.kernel ?? -1]?.name === focus.kernel;
  const regions = shape.regions.map((region) => run.regions[region]);
  if (focus.buffers.length) return regions.some(({ buffer }) => focus.buffers.includes(buffer));
  if (state.net) return run.data.routes[shape.flow ?? -1]?.net === state.net;
  return [run.lanes[shape.lane], ...regions].some(({ tile }) => tile === focus.tile);
}
