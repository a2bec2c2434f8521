import type { RunData, Shape, StallTable } from "../data";
import { firstWhere, PackedNumbers } from "./packed";

/** Every kept stall record, in order of start, as columns of numbers. */
export class Records {
  readonly length: number;
  readonly tables: StallTable[];
  readonly shapes: Shape[];
  readonly shape: Uint32Array;
  readonly start: Float64Array;
  readonly duration: Float64Array;
  private readonly number: Uint32Array;
  private readonly firstRelated: Uint32Array;
  private readonly relatedCount: Uint8Array;
  /** The records of each core and channel. */
  readonly byLane: number[][];

  constructor(data: RunData, packed?: PackedNumbers) {
    this.length = data.recordCount ?? 0;
    this.tables = data.tables ?? [];
    this.shapes = data.shapes ?? [];
    this.shape = new Uint32Array(this.length);
    this.start = new Float64Array(this.length);
    this.duration = new Float64Array(this.length);
    this.number = new Uint32Array(this.length);
    this.firstRelated = new Uint32Array(this.length);
    this.relatedCount = new Uint8Array(this.length);
    this.byLane = (data.lanes ?? []).map(() => []);
    if (packed) this.unpack(packed);
  }

  private unpack(packed: PackedNumbers): void {
    const ofChannel = this.shapes.map((shape) => Number(this.tables[shape.table].kind === "dma"));
    const counters = [0, 0];
    for (let index = 0, start = 0; index < this.length; index++) {
      const shape = (this.shape[index] = packed.next());
      this.start[index] = start += packed.next();
      this.duration[index] = packed.next();
      this.number[index] = ++counters[ofChannel[shape]];
      this.byLane[this.shapes[shape].lane].push(index);
      this.relatedCount[index] = packed.next();
      if (this.relatedCount[index] === 0) continue;
      const distance = packed.next();
      this.firstRelated[index] = index + (distance % 2 ? -1 : 1) * Math.floor(distance / 2);
    }
  }

  shapeOf(index: number): Shape {
    return this.shapes[this.shape[index]];
  }

  tableOf(index: number): StallTable {
    return this.tables[this.shapeOf(index).table];
  }

  name(index: number): string {
    return `${this.tableOf(index).prefix}_${this.number[index]}`;
  }

  end(index: number): number {
    return this.start[index] + this.duration[index];
  }

  find(name: string): number | undefined {
    const number = Number(name.slice(name.indexOf("_") + 1));
    for (let at = this.number.indexOf(number); at >= 0; at = this.number.indexOf(number, at + 1)) {
      if (this.name(at) === name) return at;
    }
    return undefined;
  }

  countRelated(index: number): number {
    return this.relatedCount[index];
  }

  mostRelated(table: number): number {
    const ofTable = (index: number) => this.shapeOf(index).table === table;
    return this.relatedCount.reduce(
      (most, count, index) => (count > most && ofTable(index) ? count : most),
      0,
    );
  }

  /** They follow one another in the lane of the core at the other end. */
  related(index: number): number[] {
    if (this.relatedCount[index] === 0) return [];
    const first = this.firstRelated[index];
    const lane = this.byLane[this.shapeOf(first).lane];
    const at = firstWhere(lane.length, (position) => lane[position] >= first);
    return lane.slice(at, at + this.relatedCount[index]);
  }

  /** The first record of a lane that has not ended by `cycle`. */
  nextIn(lane: number, cycle: number): number | undefined {
    const records = this.byLane[lane];
    return records[firstWhere(records.length, (at) => this.end(records[at]) > cycle)];
  }
}
