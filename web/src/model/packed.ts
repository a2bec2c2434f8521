/** Reads the numbers that sim/report/page/records.cpp packs: LEB128, deflated, in base 64. */
export class PackedNumbers {
  private at = 0;

  private constructor(private readonly bytes: Uint8Array) {}

  static async open(text: string): Promise<PackedNumbers> {
    const binary = atob(text);
    const deflated = new Uint8Array(binary.length);
    for (let index = 0; index < binary.length; index++) deflated[index] = binary.charCodeAt(index);
    const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new PackedNumbers(new Uint8Array(await new Response(stream).arrayBuffer()));
  }

  get done(): boolean {
    return this.at >= this.bytes.length;
  }

  /** Shifts would cut a number at 32 bits. */
  next(): number {
    let value = 0;
    for (let weight = 1; ; weight *= 128) {
      const byte = this.bytes[this.at++];
      value += (byte & 127) * weight;
      if (!(byte >= 128)) return value;
    }
  }
}

/** The first index below `length` that passes a test which, once passed, stays passed. */
export function firstWhere(length: number, passes: (index: number) => boolean): number {
  let low = 0;
  for (let high = length; low < high;) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
