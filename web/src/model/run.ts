import { STATES } from "../data";
import type * as data from "../data";
import { Excerpt } from "./excerpt";
import { PackedNumbers } from "./packed";
import { Records } from "./records";

export function keyOf(placed: data.Placed): data.TileKey {
  return `${placed.memory_tile ? "M" : ""}[${placed.tile.join(",")}]`;
}

// All the runs of a page are of one design, so they agree on this.
let device: data.RunData["device"] | undefined;

/** The column and the row as the design's own file counts them. */
export function tileCoordinates(key: data.TileKey): [number, number] {
  const [column, row] = key.match(/\d+/g)?.map(Number) ?? [];
  if (!device?.notation) return [column, row];
  return [column, row + 1 + (key.startsWith("M") ? 0 : device.memoryRows)];
}

export function tileNumbers(key: data.TileKey): string {
  if (!device?.notation) return key;
  return `${device.notation.constructor}(${tileCoordinates(key).join(", ")})`;
}

export function tileName(key: data.TileKey): string {
  if (device?.notation) return tileNumbers(key);
  return key.startsWith("M") ? `Memory Tile ${key.slice(1)}` : `Tile ${key}`;
}

/** What the summary says of one tile. */
export interface Tile extends data.Totals {
  key: data.TileKey;
  column: number;
  /** The row of its switch, counted from the shim's. */
  level: number;
  kernels: string[];
  buffers: data.BufferSummary[];
  /** Those in its memory. */
  conflicts: data.Conflict[];
}

const ZEROS = Object.fromEntries(STATES.map((state) => [state, 0])) as data.Totals["cycles"];
const NO_TOTALS: data.Totals = { cycles: ZEROS, counts: ZEROS, ns: ZEROS, percent: ZEROS };

/** One simulated or checked design, indexed for the views. Maps hold what users name. */
export class Run {
  readonly summary: data.Summary;
  readonly kernels: Map<string, data.KernelSummary>;
  readonly buffers = new Map<string, data.BufferSummary>();
  readonly tiles = new Map<data.TileKey, Tile>();
  readonly conflicts: data.Conflict[];
  readonly lanes: data.Lane[];
  readonly regions: data.Region[];

  private constructor(
    readonly data: data.RunData,
    readonly records: Records,
    /** The first is of the whole array; the others follow the costliest conflicts. */
    readonly excerpts: Excerpt[],
  ) {
    device = data.device;
    this.summary = data.summary;
    this.kernels = new Map(Object.entries(this.summary.kernels));
    this.conflicts = [...this.summary.conflicts, ...this.summary.dma_conflicts];
    this.lanes = data.lanes ?? [];
    this.regions = data.regions ?? [];
    for (const [name, kernel] of this.kernels) this.tileAt(kernel).kernels.push(name);
    const statics = new Set(data.statics);
    for (const buffer of Object.values(this.summary.buffers).flat()) {
      if (this.buffers.has(buffer.name) || statics.has(buffer.name)) continue;
      this.buffers.set(buffer.name, buffer);
      this.tileAt(buffer).buffers.push(buffer);
    }
    for (const conflict of this.conflicts) this.tileAt(conflict).conflicts.push(conflict);
  }

  static async open(run: data.RunData): Promise<Run> {
    const [records, excerpts] = await Promise.all([
      run.records === undefined ? undefined : PackedNumbers.open(run.records),
      Promise.all((run.excerpts ?? []).map((excerpt) => Excerpt.open(excerpt))),
    ]);
    return new Run(run, new Records(run, records), excerpts);
  }

  /** One that the design does not use is empty. */
  tileOf(key: data.TileKey): Tile {
    const [column, row] = key.match(/\d+/g)?.map(Number) ?? [];
    return (
      this.tiles.get(key) ?? {
        key,
        column,
        level: 1 + row + (key.startsWith("M") ? 0 : this.data.device.memoryRows),
        kernels: [],
        buffers: [],
        conflicts: [],
        ...(this.data.tileTotals[key] ?? NO_TOTALS),
      }
    );
  }

  /** The tiles in whose banks the kernels of `tile` stall. */
  memoriesStalling(tile: data.TileKey, kernel?: string): data.TileKey[] {
    const kernels = kernel ? [kernel] : this.tileOf(tile).kernels;
    const own = this.conflicts.filter((one) => kernels.includes(one.kernel ?? ""));
    return [...new Set(own.map(keyOf))];
  }

  private tileAt(placed: data.Placed): Tile {
    const key = keyOf(placed);
    const tile = this.tileOf(key);
    this.tiles.set(key, tile);
    return tile;
  }

  staticsIn(buffer: data.BufferSummary): string[] {
    return this.data.statics.filter((name) => {
      const [part] = this.summary.buffers[name];
      const offset = part.address - buffer.address;
      return keyOf(part) === keyOf(buffer) && offset >= 0 && offset < buffer.bytes;
    });
  }

  /** By column, then from the bottom up. */
  sortedTiles(): Tile[] {
    return [...this.tiles.values()].sort((a, b) => a.column - b.column || a.level - b.level);
  }

  memoryOf(tile: data.TileKey): data.MemoryShape {
    return tile.startsWith("M") ? this.data.device.memoryTile : this.data.device.memory;
  }

  picoseconds(cycle: number): number {
    return Math.round(cycle * this.summary.cycle_ps);
  }

  /** The kernel, or the DMA channel and its port. */
  requester(lane: number, kernel: number): string {
    const { name, subject } = this.lanes[lane];
    return kernel >= 0 ? this.data.kernels[kernel].name : `${name} of ${subject}`;
  }
}
