import type { PackedExcerpt, TileKey } from "../data";
import { firstWhere, PackedNumbers } from "./packed";

/** From `cycle` on a lane is in a state, which is a position in `STATES`. */
export interface Change {
  cycle: number;
  lane: number;
  state: number;
  /** -1 for a DMA channel. */
  kernel: number;
}

/** One access before the arbiters. `asked` and `refused` have a bit for each physical bank. */
export interface Access {
  cycle: number;
  lane: number;
  kernel: number;
  region: number;
  address: number;
  pc: number;
  asked: number;
  refused: number;
  port: number;
  /** Whom the lowest and the highest of its banks had served last. */
  servedLow: number;
  servedHigh: number;
  writes: boolean;
}

export function between<T extends { cycle: number }>(events: T[], from: number, to: number): T[] {
  const at = (cycle: number) => firstWhere(events.length, (index) => events[index].cycle >= cycle);
  return events.slice(at(from), at(to));
}

export function banksIn(mask: number): number[] {
  return [...Array(16).keys()].filter((bank) => (mask >> bank) & 1);
}

/** Cycles of the run in full detail: of the whole array, or of one memory. */
export class Excerpt {
  readonly memory?: TileKey;
  readonly from: number;
  readonly changesTo: number;
  readonly accessesTo: number;
  private unpackedChanges?: Change[];
  private unpackedAccesses?: Access[];

  private constructor(
    packed: PackedExcerpt,
    private readonly packedChanges: PackedNumbers,
    private readonly packedAccesses: PackedNumbers,
  ) {
    this.memory = packed.memory;
    this.from = packed.from;
    this.changesTo = packed.changesTo;
    this.accessesTo = packed.accessesTo;
  }

  static async open(packed: PackedExcerpt): Promise<Excerpt> {
    const [changes, accesses] = await Promise.all(
      [packed.changes, packed.accesses].map((text) => PackedNumbers.open(text)),
    );
    return new Excerpt(packed, changes, accesses);
  }

  shows(cycle: number, memory: TileKey): boolean {
    return this.from <= cycle && cycle < this.accessesTo && (this.memory ?? memory) === memory;
  }

  get changes(): Change[] {
    if (this.unpackedChanges) return this.unpackedChanges;
    const changes: Change[] = [];
    const packed = this.packedChanges;
    for (let cycle = this.from; !packed.done;) {
      cycle += packed.next();
      changes.push({ cycle, lane: packed.next(), state: packed.next(), kernel: packed.next() - 1 });
    }
    return (this.unpackedChanges = changes);
  }

  get accesses(): Access[] {
    if (this.unpackedAccesses) return this.unpackedAccesses;
    const accesses: Access[] = [];
    const packed = this.packedAccesses;
    for (let cycle = this.from; !packed.done;) {
      accesses.push({
        cycle: (cycle += packed.next()),
        lane: packed.next(),
        kernel: packed.next() - 1,
        region: packed.next(),
        address: packed.next(),
        pc: packed.next(),
        asked: packed.next(),
        refused: packed.next(),
        port: packed.next(),
        servedLow: packed.next(),
        servedHigh: packed.next(),
        writes: packed.next() === 1,
      });
    }
    return (this.unpackedAccesses = accesses);
  }
}
