import type { GraphEdge, GraphNode } from "../../data";
import type { Focus } from "../../model/focus";
import type { Run } from "../../model/run";
import { stallPath } from "../../model/stall_path";
import { store, type Selection, type State } from "../../state";
import { choice, toolbar } from "../../ui/controls";
import { fill, h, redraw, svg } from "../../ui/dom";
import { shortened } from "../../ui/format";
import { Zoomable } from "../../ui/zoomable";
import type { View } from "../view";
import { flatLayout, LARGE, LONGEST_LABEL, tileLayout, type Box, type Layout } from "./layouts";

const LAYOUTS: [string, string][] = [
  ["", "Flat View"],
  ["tiles", "Tile View"],
];
const KEY = "Solid: stream · double: cascade · dashed: memory · thick red: the stall's path";

function frame({ x, y, width, height }: Box, rx: number): SVGElement {
  return svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx });
}

function selects(selection: Selection, label: string, isReachable = true) {
  return {
    role: "button",
    "aria-label": label,
    tabindex: isReachable ? 0 : undefined,
    onclick: () => store.select(selection),
    onkeydown: (key: KeyboardEvent) => key.key === "Enter" && store.select(selection),
  };
}

/** Vitis Analyzer's Graph view. */
export class GraphView implements View {
  readonly element: HTMLElement;
  private readonly controls = h("div");
  private readonly drawing = new Zoomable("Graph", "graph", 1.3);
  private readonly shown: Map<number, GraphNode>;
  private readonly edges: GraphEdge[];
  private readonly layouts = new Map<string, Layout>();
  private nodeParts = new Map<number, SVGGElement>();
  private edgeParts = new Map<GraphEdge, SVGGElement>();
  private tileParts = new Map<string, SVGGElement>();
  private drawn?: string;
  private selection = "";

  constructor(private readonly run: Run) {
    const { nodes, edges } = run.data.graph ?? { nodes: [], edges: [] };
    // System memory would only clutter the graph, unless it is party to a conflict.
    const parties = new Set(run.conflicts.flatMap(({ buffers }) => buffers));
    const matters = ({ kind, buffers = [] }: GraphNode) =>
      kind !== "system" || buffers.some((name) => parties.has(name));
    this.shown = new Map([...nodes.entries()].filter(([, node]) => matters(node)));
    this.edges = edges.filter(({ from, to }) => this.shown.has(from) && this.shown.has(to));
    this.drawing.element.classList.toggle("large", this.shown.size > LARGE);
    this.element = h("div", { class: "pane" }, this.controls, this.drawing.element);
  }

  update(state: State, focus: Focus): void {
    redraw(
      this.controls,
      toolbar(
        choice("Layout", LAYOUTS, state.layout, (layout) => store.set({ layout })),
        this.drawing.buttons(),
        h("span", { class: "muted" }, KEY),
      ),
    );
    const isFirst = this.drawn === undefined;
    const isNew = this.drawn !== state.layout;
    if (isNew) this.draw(state.layout);
    const isRestored = isFirst && this.drawing.restore();
    if (isNew && !isRestored) this.drawing.fit();
    const path = stallPath(this.run, focus);
    for (const [id, part] of this.nodeParts) {
      const { kind, name, tile, buffers = [] } = this.shown.get(id) as GraphNode;
      const isNamed =
        kind === "kernel"
          ? name === focus.kernel
          : buffers.some((buffer) => focus.buffers.includes(buffer));
      const isInTile = !focus.kernel && !focus.buffers.length && tile && tile === focus.tile;
      part.classList.toggle("selected", Boolean(isNamed || isInTile));
      part.classList.toggle("stalled", path.nodes.has(id));
    }
    for (const [edge, part] of this.edgeParts) {
      const nets = [edge.net, this.run.data.routes[edge.flow ?? -1]?.net];
      part.classList.toggle("selected", nets.includes(state.net));
      part.classList.toggle("stalled", path.edges.has(edge));
      if (path.edges.has(edge)) part.parentNode?.append(part);
    }
    for (const [tile, part] of this.tileParts)
      part.classList.toggle("selected", tile === focus.tile);
    const selection = JSON.stringify([
      state.layout,
      focus.record,
      focus.tile,
      focus.kernel,
      focus.buffers,
    ]);
    const marked = this.drawing.content.querySelectorAll<SVGGElement>(
      ".node.selected, .node.stalled",
    );
    if (selection !== this.selection && !isRestored) this.drawing.reveal([...marked], 0.45);
    this.selection = selection;
  }

  private draw(name: string): void {
    const layout =
      this.layouts.get(name) ??
      (name === "tiles"
        ? tileLayout(this.run, this.shown, this.edges)
        : flatLayout(this.shown, this.edges));
    this.layouts.set(name, layout);
    this.tileParts = new Map([...layout.tiles].map(([tile, box]) => [tile, this.tile(tile, box)]));
    this.nodeParts = new Map([...layout.nodes].map(([id, box]) => [id, this.node(id, box)]));
    this.edgeParts = new Map([...layout.edges].map(([edge, way]) => [edge, this.edge(edge, way)]));
    fill(
      this.drawing.content,
      [this.tileParts, this.edgeParts, this.nodeParts].map((parts) =>
        svg("g", {}, [...parts.values()]),
      ),
    );
    this.drawn = name;
  }

  private tile(tile: string, box: Box): SVGGElement {
    const corner = { x: box.x - box.width / 2 + 8, y: box.y - box.height / 2 + 14 };
    const attributes = this.run.tiles.has(tile) ? selects({ tile }, tile, false) : {};
    return svg("g", { class: "tile-box", ...attributes }, frame(box, 6), svg("text", corner, tile));
  }

  private node(id: number, box: Box): SVGGElement {
    const { kind, name, tile } = this.shown.get(id) as GraphNode;
    const selection = kind === "kernel" ? { kernel: name } : { buffer: name };
    const attributes = kind === "io" ? { "aria-label": name } : selects(selection, name);
    return svg(
      "g",
      { class: `node ${kind}`, ...attributes },
      svg("title", {}, tile ? `${name} in ${tile}` : name),
      frame(box, { kernel: 8, io: 13, buffer: 0, system: 0 }[kind]),
      svg("text", { x: box.x, y: box.y }, shortened(name, LONGEST_LABEL)),
    );
  }

  private edge(edge: GraphEdge, way: { path: string; x: number; y: number }): SVGGElement {
    const { net, kind } = edge;
    const label = `${this.shown.get(edge.from)?.name} to ${this.shown.get(edge.to)?.name}`;
    const flow = this.run.data.routes[edge.flow ?? -1]?.net;
    return svg(
      "g",
      { class: `link is-${kind}`, ...(flow ? selects({ net: flow }, label, false) : {}) },
      svg("title", {}, net ? `${net}: ${label}` : label),
      svg("path", { class: "edge", d: way.path }),
      kind === "cascade" && svg("path", { class: "core", d: way.path }),
      net &&
        this.shown.size <= LARGE &&
        svg("text", { x: way.x, y: way.y, class: "note" }, shortened(net, LONGEST_LABEL)),
    );
  }
}
