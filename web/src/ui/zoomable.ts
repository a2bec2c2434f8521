import { event, select } from "d3-selection";
import { zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import { store } from "../state";
import { button } from "./controls";
import { svg, type Child } from "./dom";

const PAN_KEYS: Record<string, [number, number]> = {
  ArrowLeft: [60, 0],
  ArrowRight: [-60, 0],
  ArrowUp: [0, 60],
  ArrowDown: [0, -60],
};

/** A drawing that pans and zooms, by mouse and by keyboard. */
export class Zoomable {
  readonly content = svg("g");
  readonly element: SVGSVGElement;
  private readonly behaviour = zoom<SVGSVGElement, unknown>().scaleExtent([0.01, 6]);

  constructor(
    label: string,
    private readonly member: "graph" | "array",
    private readonly largestFit: number,
  ) {
    const onkeydown = (key: KeyboardEvent) => this.onKey(key);
    const attributes = { class: "drawing", tabindex: 0, "aria-label": label, onkeydown };
    this.element = svg("svg", attributes, this.content);
    this.behaviour.on("zoom", () => this.content.setAttribute("transform", event.transform));
    this.behaviour.on("end", () => {
      const { k, x, y } = zoomTransform(this.element);
      store.note({ [member]: [k.toPrecision(4), x.toFixed(0), y.toFixed(0)].join(",") });
    });
    select(this.element).call(this.behaviour).on("dblclick.zoom", null);
  }

  /** Takes the zoom that the fragment has. Returns false if it has none. */
  restore(): boolean {
    const [k, x, y] = store.state[this.member].split(",").map(Number);
    if (!(k > 0) || !Number.isFinite(x + y)) return false;
    select(this.element).call(this.behaviour.transform, zoomIdentity.translate(x, y).scale(k));
    return true;
  }

  buttons(): Child {
    return [
      button("+", () => this.scale(1.5), "Zoom in"),
      button("−", () => this.scale(1 / 1.5), "Zoom out"),
      button("Fit", () => this.fit()),
    ];
  }

  fit(box: DOMRect = this.content.getBBox(), largest = this.largestFit): void {
    const { width, height } = this.element.getBoundingClientRect();
    const scale = Math.min(largest, (width - 32) / box.width, (height - 32) / box.height);
    if (!(scale > 0)) return;
    const transform = zoomIdentity
      .translate(width / 2, height / 2)
      .scale(scale)
      .translate(-box.x - box.width / 2, -box.y - box.height / 2);
    select(this.element).call(this.behaviour.transform, transform);
  }

  /** Moves to `parts` if any is out of sight, or if they are too small to read. */
  reveal(parts: SVGGraphicsElement[], readable: number): void {
    if (parts.length === 0) return;
    const frame = this.element.getBoundingClientRect();
    const { k, x, y } = zoomTransform(this.element);
    const boxes = parts.map((part) => part.getBoundingClientRect());
    const [left, top] = (["left", "top"] as const).map((side) =>
      Math.min(...boxes.map((box) => box[side])),
    );
    const [right, bottom] = (["right", "bottom"] as const).map((side) =>
      Math.max(...boxes.map((box) => box[side])),
    );
    const isInside =
      left >= frame.left && right <= frame.right && top >= frame.top && bottom <= frame.bottom;
    if (isInside && k >= readable) return;
    const corner = [(left - frame.left - x) / k, (top - frame.top - y) / k];
    this.fit(new DOMRect(...corner, (right - left) / k, (bottom - top) / k), Math.max(k, 0.9));
  }

  private scale(factor: number): void {
    select(this.element).call(this.behaviour.scaleBy, factor);
  }

  private onKey(key: KeyboardEvent): void {
    if (key.defaultPrevented || key.ctrlKey || key.metaKey || key.altKey) return;
    const pan = PAN_KEYS[key.key];
    const { k } = zoomTransform(this.element);
    if (pan) select(this.element).call(this.behaviour.translateBy, pan[0] / k, pan[1] / k);
    else if (key.key === "+" || key.key === "=") this.scale(1.5);
    else if (key.key === "-") this.scale(1 / 1.5);
    else if (key.key === "Home") this.fit();
    else return;
    key.preventDefault();
  }
}
