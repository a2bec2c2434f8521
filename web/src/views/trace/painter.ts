import type { ScaleLinear } from "d3-scale";
import { STATES } from "../../data";
import { firstWhere } from "../../model/packed";
import { whole } from "../../ui/format";
import type { Slice, TraceLane } from "./lanes";

export const LANE_HEIGHT = 22;
export const AXIS_HEIGHT = 24;
const INSET = 3;
const SLICE_HEIGHT = LANE_HEIGHT - 2 * INSET;
/** White reads better than black on these states' colours. */
const DARK_STATES: string[] = ["memory", "stream"];

/** Paints one frame of the trace. `x` takes cycles to pixels. */
export class Painter {
  private readonly pen: CanvasRenderingContext2D;
  private readonly style: CSSStyleDeclaration;
  private readonly width: number;
  private readonly height: number;
  private readonly fills: string[];

  constructor(
    canvas: HTMLCanvasElement,
    private readonly x: ScaleLinear<number, number>,
  ) {
    this.width = canvas.clientWidth;
    this.height = canvas.clientHeight;
    canvas.width = this.width * devicePixelRatio;
    canvas.height = this.height * devicePixelRatio;
    this.pen = canvas.getContext("2d") as CanvasRenderingContext2D;
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.style = getComputedStyle(canvas);
    this.pen.font = `11px ${this.style.fontFamily}`;
    this.pen.textBaseline = "middle";
    this.fills = STATES.map((state) => this.colour(state));
  }

  private colour(name: string): string {
    return this.style.getPropertyValue(`--${name}`);
  }

  private pixel(cycle: number): number {
    return Math.max(-4, Math.min(this.x(cycle) ?? 0, this.width + 4));
  }

  axis(): void {
    for (const cycle of this.x.ticks(this.width / 110).filter(Number.isInteger)) {
      this.pen.fillStyle = this.colour("line");
      this.pen.fillRect(Math.round(this.pixel(cycle)), 6, 1, this.height);
      this.pen.fillStyle = this.colour("muted");
      this.pen.fillText(whole(cycle), this.pixel(cycle) + 4, AXIS_HEIGHT / 2);
    }
  }

  lane(lane: TraceLane, row: number, isSelected: boolean): void {
    const top = AXIS_HEIGHT + row * LANE_HEIGHT;
    if (isSelected) {
      this.pen.fillStyle = this.colour("selected");
      this.pen.fillRect(0, top, this.width, LANE_HEIGHT);
    }
    this.hatch(0, this.pixel(lane.from), top);
    this.hatch(this.pixel(lane.to), this.width, top);
    const [from, to] = this.x.domain();
    const all = lane.slices();
    const first = firstWhere(all.length, (index) => all[index].end > from);
    const end = firstWhere(all.length, (index) => all[index].start >= to);
    if (to - from > this.width / 2) this.densities(all, first, end, top + INSET);
    for (let index = first; index < end; index++) {
      const slice = all[index];
      const pixels = ((slice.end - slice.start) / (to - from)) * this.width;
      if (pixels >= 2) this.slice(slice, top + INSET);
    }
  }

  /** Frames the cycles from `start` to `end` in a row, if any, and marks their start in all. */
  mark(start: number, end: number, row?: number): void {
    const left = this.pixel(start);
    this.pen.fillStyle = this.pen.strokeStyle = this.colour("text");
    this.pen.fillRect(left - 0.5, AXIS_HEIGHT - 6, 1, this.height);
    if (row === undefined) return;
    this.pen.lineWidth = 2;
    const width = Math.max(this.pixel(end) - left, 2);
    this.pen.strokeRect(left, AXIS_HEIGHT + row * LANE_HEIGHT + 1, width, LANE_HEIGHT - 2);
  }

  private hatch(left: number, right: number, top: number): void {
    this.pen.strokeStyle = this.colour("line");
    this.pen.lineWidth = 1;
    this.pen.beginPath();
    for (let x = Math.ceil(left / 8) * 8; x + 8 <= right; x += 8) {
      this.pen.moveTo(x, top + LANE_HEIGHT - INSET);
      this.pen.lineTo(x + 8, top + INSET);
    }
    this.pen.stroke();
  }

  private slice({ start, end, state, label }: Slice, top: number): void {
    const left = this.pixel(start);
    const width = this.pixel(end) - left;
    this.pen.fillStyle = this.fills[state];
    this.pen.fillRect(left, top, width - (width > 8 ? 1 : 0), SLICE_HEIGHT);
    if (width < 30 || this.pen.measureText(label).width > width - 10) return;
    this.pen.fillStyle = DARK_STATES.includes(STATES[state]) ? "#fff" : this.colour("on-slice");
    this.pen.fillText(label, Math.max(left, 0) + 4, top + SLICE_HEIGHT / 2 + 1);
  }

  /** Where a pixel holds many slices, it shows each state's share of them, stacked. */
  private densities(slices: Slice[], first: number, end: number, top: number): void {
    const [from, to] = this.x.domain();
    const scale = this.width / (to - from);
    const shares = STATES.map(() => new Float32Array(this.width));
    for (let index = first; index < end; index++) {
      const slice = slices[index];
      const left = Math.max((slice.start - from) * scale, 0);
      const right = Math.min((slice.end - from) * scale, this.width);
      for (let column = Math.floor(left); column < right; column++) {
        shares[slice.state][column] += Math.min(right, column + 1) - Math.max(left, column);
      }
    }
    const filled = new Float32Array(this.width);
    for (let state = STATES.length - 1; state >= 0; state--) {
      this.pen.fillStyle = this.fills[state];
      shares[state].forEach((share, column) => {
        const height = Math.min(share * SLICE_HEIGHT, SLICE_HEIGHT - filled[column]);
        if (height <= 0) return;
        filled[column] += height;
        this.pen.fillRect(column, top + SLICE_HEIGHT - filled[column], 1, height);
      });
    }
  }
}
