import { STALL_KINDS, STATES } from "../data";
import type * as data from "../data";
import { Excerpt } from "./excerpt";
import { PackedNumbers } from "./packed";
import { Records } from "./records";

export function keyOf(placed: data.Placed): data.TileKey {
  return `${placed.memory_tile ? "M" : ""}[${placed.tile.join(",")}]`;
}

// All the runs of a page are of one design, so they agree on these.
const mlirNames = new Map<data.TileKey, string>();

/** The key, and for MLIR the file's own numbers. */
export function tileNumbers(key: data.TileKey): string {
  return mlirNames.has(key) ? `${key} = ${mlirNames.get(key)}` : key;
}

export function tileName(key: data.TileKey): string {
  const numbers = tileNumbers(key);
  return key.startsWith("M") ? `Memory Tile ${numbers.slice(1)}` : `Tile ${numbers}`;
}

/** What the summary says of one tile. */
export interface Tile {
  key: data.TileKey;
  column: number;
  /** The row of its switch, counted from the shim's. */
  level: number;
  kernels: string[];
  buffers: data.BufferSummary[];
  cycles: Record<data.CoreState, number>;
  counts: Record<data.StallKind, number>;
  /** Those in its memory. */
  conflicts: data.Conflict[];
}

function zeros<Key extends string>(keys: readonly Key[]): Record<Key, number> {
  return Object.fromEntries(keys.map((key) => [key, 0])) as Record<Key, number>;
}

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
    this.summary = data.summary;
    this.kernels = new Map(Object.entries(this.summary.kernels));
    this.conflicts = [...this.summary.conflicts, ...this.summary.dma_conflicts];
    this.lanes = data.lanes ?? [];
    this.regions = data.regions ?? [];
    for (const [name, kernel] of this.kernels) {
      const tile = this.tileAt(kernel);
      tile.kernels.push(name);
      for (const state of STATES) tile.cycles[state] += kernel.cycles[state];
      for (const kind of STALL_KINDS) tile.counts[kind] += kernel.stall_count[kind];
    }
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

  private tileAt(placed: data.Placed): Tile {
    const key = keyOf(placed);
    const tile = this.tiles.get(key) ?? {
      key,
      column: placed.tile[0],
      level: 1 + placed.tile[1] + (placed.memory_tile ? 0 : this.data.device.memoryRows),
      kernels: [],
      buffers: [],
      cycles: zeros(STATES),
      counts: zeros(STALL_KINDS),
      conflicts: [],
    };
    this.tiles.set(key, tile);
    if (placed.mlir_tile) mlirNames.set(key, `aie.tile(${placed.mlir_tile.join(", ")})`);
    return tile;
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

  total(kind: data.StallKind): number {
    return [...this.kernels.values()].reduce((sum, kernel) => sum + kernel.cycles[kind], 0);
  }

  count(kind: data.StallKind): number {
    return [...this.kernels.values()].reduce((sum, kernel) => sum + kernel.stall_count[kind], 0);
  }

  /** The kernel, or the DMA channel and its port. */
  requester(lane: number, kernel: number): string {
    const { name, subject } = this.lanes[lane];
    return kernel >= 0 ? this.data.kernels[kernel].name : `${name} of ${subject}`;
  }
}
