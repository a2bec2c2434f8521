// What sim/report/page writes into the page. `Summary` is `summary.json`.

export const STALL_KINDS = ["memory", "stream", "cascade", "lock"] as const;
export const STATES = ["executing", "wrapper", ...STALL_KINDS, "done"] as const;
export type StallKind = (typeof STALL_KINDS)[number];
export type CoreState = (typeof STATES)[number];

/** `[24,0]`, or `M[3,0]` for a memory tile. */
export type TileKey = string;

export interface Placed {
  tile: [number, number];
  memory_tile?: boolean;
  /** Its place in an MLIR file. */
  where?: string;
}

export interface KernelSummary extends Placed {
  function: string;
  calls: number;
  cycles_per_call: number;
  assumed: boolean;
  source: "overlay" | "compiled" | "library" | "assumed";
  /** Only compiled code has it. */
  certainty?: "exact" | "estimate" | "unknown";
  unknown_banks?: boolean;
  event_cycles?: number;
  cycles: Record<CoreState, number>;
  stall_count: Record<StallKind, number>;
}

export interface BufferSummary extends Placed {
  name: string;
  address: number;
  bytes: number;
  banks: number[];
}

export interface Conflict extends Placed {
  kernel?: string;
  rival?: string;
  against: "self" | "core" | "dma";
  bank: number;
  buffers: string[];
  /** The same, but a static or the stack goes by its own name. */
  parties: string[];
  conflict_cycles: number;
  stall_cycles: number;
  curable: boolean;
  first_cycle?: number;
}

export interface Wait {
  waiter: string;
  on: string;
  waits_for: string;
  kind: string;
}

export interface ControllerSummary {
  memory?: string;
  peak_gb_per_s?: number;
  percent_of_peak: number;
  row_hit_percent: number;
  read_bytes: number;
  write_bytes: number;
}

export interface Port {
  bytes: number;
  mb_per_s: number;
  column?: number;
}

export interface DdrPort extends Port {
  bandwidth_mb_per_s: number;
  stall_percent: number;
  efficiency_percent: number;
  mean_latency_ns: number;
  limited_by: string;
}

/** The sums over the kernels of a tile, or of all. */
export interface Totals {
  cycles: Record<CoreState, number>;
  counts: Record<CoreState, number>;
  ns: Record<CoreState, number>;
  /** Of the run that was asked for, and of the steady state if there is one. */
  percent: Record<CoreState, number>;
  steadyPercent?: Record<CoreState, number>;
}

/** A headline figure, beside that of the run that it is held against. */
export interface FigureRow {
  title: string;
  text: string;
  before?: string;
  change?: string;
  isBetter?: boolean;
}

export interface Finding {
  severity: "error" | "warning";
  message: string;
  hint: string;
  where: string;
  buffers: string[];
}

export interface Summary {
  status: "finished" | "deadlock" | "cycle_limit";
  device: string;
  iterations: number;
  cycles: number;
  cycle_ps: number;
  iteration_cycles: number;
  steady_state: "recurs" | "settles" | "input_ends" | "unsettled" | "hangs" | "not_sought";
  period_is: "simulated" | "lower_bound" | "unknown";
  mb_per_s: number;
  latency_cycles?: number;
  ddr_address_range?: [number, number];
  kernels: Record<string, KernelSummary>;
  buffers: Record<string, BufferSummary[]>;
  conflicts: Conflict[];
  dma_conflicts: Conflict[];
  io: Record<string, Port | DdrPort>;
  ddr: Record<string, ControllerSummary>;
  bottleneck: string;
  root_cause: string;
  causes: (Wait & { cycles: number })[];
  findings: Finding[];
  deadlock: (Wait & { reason: string })[];
  also_blocked: string[];
}

export interface MemoryShape {
  bytes: number;
  banks: number;
  interleave: number;
  width: number;
}

export interface Device {
  columns: number;
  rows: number;
  memoryRows: number;
  /** How the user's file names tiles, if it counts rows from the shim. */
  notation?: { language: string; constructor: string };
  mhz: number;

  memory: MemoryShape;
  memoryTile: MemoryShape;
}

export interface ProgramLine {
  instruction: number;
  depth: number;
  text: string;
  where: string;
  pc?: number;
}

export interface Kernel {
  name: string;
  function: number;
  /** Stall cycles by instruction: in the banks, and on streams, cascades and locks. */
  memoryStalls: Record<string, number>;
  waits: Record<string, number>;
  waitKinds: Record<string, StallKind[]>;
}

export interface GraphNode {
  kind: "kernel" | "buffer" | "system" | "io";
  name: string;
  tile?: TileKey;
  buffers?: string[];
}

export interface GraphEdge {
  from: number;
  to: number;
  kind: "memory" | "private" | "stream" | "cascade";
  flow?: number;
  net?: string;
}

export interface StallTable {
  kind: string;
  prefix: string;
  columns: string[];
  startColumn: number;
  /** 0 if it has none. */
  relatedColumn: number;
}

/** All of a stall but its time. Nodes are the graph's, and -1 is none. */
export interface Shape {
  table: number;
  lane: number;
  cells: string[];
  node: number;
  farNode: number;
  heldBy: number;
  flow?: number;
  kernel?: number;
  pc?: number;
  regions: number[];
}

export interface Region {
  name: string;
  buffer: string;
  tile: TileKey;
  node: number;
}

export interface Lane {
  tile: TileKey;
  /** `core`, or a DMA channel such as `S2MM0`. */
  name: string;
  subject: string;
}

export interface PackedExcerpt {
  memory?: TileKey;
  from: number;
  changesTo: number;
  accessesTo: number;
  changes: string;
  accesses: string;
}

export interface Advice {
  problem: string;
  cure: string;
  gain: string;
  command: string;
  inSource: string;
  hasEdits: boolean;
}

export interface RunData {
  name: string;
  fault?: string;
  summary: Summary;
  check?: { ok: boolean; legal: boolean };
  device: Device;
  /** The lines that head the summary in a terminal. */
  headlines: { title: string; text: string }[];
  pace: string;
  functions: { lines: ProgramLine[] }[];
  kernels: Kernel[];
  totals: Totals;
  tileTotals: Record<TileKey, Totals>;
  /** Only a comparison has them. */
  figures?: FigureRow[];
  advice: Advice[];
  /** In which the source is written. */
  tool: string;
  /** The design fixes the amount of work, so that the length of the run is what counts. */
  hasFixedWork: boolean;
  statics: string[];
  /** A step leads from one switch's column and level to the next's. The shim is level 0. */
  routes: { net: string; steps: [number, number, number, number][] }[];
  graph?: { nodes: GraphNode[]; edges: GraphEdge[] };
  // Only `run` records these.
  tables?: StallTable[];
  regions?: Region[];
  shapes?: Shape[];
  recordCount?: number;
  records?: string;
  lanes?: Lane[];
  excerpts?: PackedExcerpt[];
  bandwidthWindowNs?: number;
  /** Reads and writes in GB/s, for each window. */
  bandwidth?: Record<string, [number, number][]>;
}

export interface PageData {
  title: string;
  command: "run" | "check" | "compare";
  /** A variant that could not be simulated has only its name and its fault. */
  runs: (RunData | { name: string; fault: string })[];
}
