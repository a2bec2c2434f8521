import { STALL_KINDS, type StallKind } from "../data";
import type { Focus } from "../model/focus";
import { tileNumbers, type Run, type Tile } from "../model/run";
import { stallPath } from "../model/stall_path";
import { store, type State } from "../state";
import { choice, legend, stateBar, toolbar } from "../ui/controls";
import { fill, h, redraw, svg } from "../ui/dom";
import { capital, decimal, shortened, whole } from "../ui/format";
import { Zoomable } from "../ui/zoomable";
import { bankMap } from "./bank_map";
import { conflictTable } from "./overview";
import type { View } from "./view";

const PITCH = 72;
const SIDE = 58;
const TRACKS = 5;
const MOVES: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** Vitis Analyzer's Array view, as a heat map. Routes run in the gaps between the tiles. */
export class ArrayView implements View {
  readonly element: HTMLElement;
  private readonly controls = h("div");
  private readonly side = h("aside", { "aria-label": "Tile" });
  private readonly drawing = new Zoomable("Array", "array", 1.6);
  private readonly cells = new Map<Tile, SVGGElement>();
  private routes: SVGPathElement[] = [];
  private focus: Focus = { buffers: [] };

  constructor(private readonly run: Run) {
    const body = h("div", { class: "beside" }, this.drawing.element, this.side);
    this.element = h("div", { class: "pane" }, this.controls, body);
    body.addEventListener("keydown", (key) => this.onKey(key), { capture: true });
  }

  update(state: State, focus: Focus): void {
    const { run } = this;
    const isFirst = this.cells.size === 0;
    const hasMoved = focus.tile !== this.focus.tile;
    this.focus = focus;
    if (isFirst) this.draw();
    const kind = STALL_KINDS.find((one) => one === state.heat) ?? "memory";
    const [worst] = [...this.cells.keys()].sort((a, b) => b.cycles[kind] - a.cycles[kind]);
    const most = worst.cycles[kind];
    for (const [tile, cell] of this.cells) {
      const heat = most && tile.cycles[kind] / most;
      cell.style.setProperty("--heat", String(heat));
      cell.classList.toggle("hot", heat > 0.6);
      cell.classList.toggle("selected", tile.key === focus.tile || tile.key === focus.memory);
      const [figure] = cell.getElementsByClassName("share");
      figure.textContent = tile.kernels.length ? this.figure(tile, kind) : "buffers";
    }
    const stalled = [...stallPath(run, focus).edges].map(({ flow }) => flow);
    this.routes.forEach((route, flow) => {
      route.classList.toggle("stalled", stalled.includes(flow));
      route.classList.toggle("selected", run.data.routes[flow].net === state.net);
      if (route.classList.length > 1) route.parentNode?.append(route);
    });
    this.drawControls(kind, worst);
    this.drawSide();
    if (isFirst && this.drawing.restore()) return;
    if (isFirst) this.drawing.fit();
    const selected = [...this.cells].filter(([tile]) => tile.key === focus.tile);
    if (hasMoved)
      this.drawing.reveal(
        selected.map(([, cell]) => cell),
        0,
      );
  }

  /** `check` has no run to take a share of. */
  private figure(tile: Tile, kind: StallKind): string {
    return this.run.data.check ? whole(tile.cycles[kind]) : `${decimal(tile.percent[kind])}%`;
  }

  private drawControls(kind: StallKind, worst: Tile): void {
    const kinds = STALL_KINDS.slice(0, this.run.data.check ? 1 : undefined);
    const options = kinds.map((one): [string, string] => [one, `${capital(one)} stalls`]);
    redraw(
      this.controls,
      toolbar(
        choice("Heat", options, kind, (heat) => store.set({ heat })),
        h("span", {}, "0 ", h("i", { class: "ramp" }), ` ${this.figure(worst, kind)}`),
        this.drawing.buttons(),
      ),
    );
  }

  /** With nothing selected, it opens the tile of the costliest conflict. */
  private drawSide(): void {
    const { run, focus } = this;
    const tiles = run.sortedTiles();
    const worst = tiles.find((tile) => tile.conflicts.includes(run.conflicts[0])) ?? tiles[0];
    const tile = run.tiles.get(focus.memory ?? "") ?? worst;
    const hasTime = tile.kernels.length > 0 && !run.data.check;
    // Its kernels may stall in a neighbour's memory.
    const others = run.memoriesStalling(tile.key, focus.kernel).filter((key) => key !== tile.key);
    const memories = [...others.map((key) => run.tileOf(key)), tile];
    const conflicts = memories.flatMap((memory) => memory.conflicts);
    redraw(
      this.side,
      memories.map((memory) => bankMap(run, memory, focus)),
      hasTime && [stateBar(tile.cycles, run.summary.cycles), legend()],
      conflicts.length > 0 && conflictTable(run, true).show(conflicts),
    );
  }

  private draw(): void {
    const { device, routes, graph } = this.run.data;
    const tiles = this.run.sortedTiles();
    const steps = routes.flatMap((route) => route.steps);
    const columns = [...tiles.map(({ column }) => column), ...steps.map(([column]) => column)];
    const levels = [...tiles.map(({ level }) => level), ...steps.map(([, level]) => level)];
    const first = Math.max(Math.min(...new Set(columns)) - 1, 0);
    const last = Math.min(Math.max(...new Set(columns)) + 1, device.columns - 1);
    const top = Math.min(Math.max(...new Set(levels)) + 1, device.rows + device.memoryRows);
    const backdrop: SVGElement[] = [];
    for (let level = 0; level <= top; level++) {
      const row = level - 1 - device.memoryRows;
      const name = level === 0 ? "shim" : row < 0 ? `M${level - 1}` : row;
      const at = { x: first * PITCH - 30, y: -level * PITCH + SIDE / 2, class: "note" };
      backdrop.push(svg("text", at, device.notation ? level : name));
      for (let column = first; column <= last; column++) {
        const [x, y] = [column * PITCH, -level * PITCH];
        const height = level === 0 ? SIDE / 2 : SIDE;
        backdrop.push(svg("rect", { class: "unused", x, y, width: SIDE, height, rx: 4 }));
        if (level === 0)
          backdrop.push(svg("text", { x: x + SIDE / 2, y: 46, class: "note" }, column));
      }
    }
    for (const tile of tiles) this.cells.set(tile, this.cell(tile));
    this.routes = routes.map(({ net, steps: own }, flow) => {
      const track = 2 + 2.5 * (flow % TRACKS);
      const corner = (column: number, level: number) =>
        `${column * PITCH - track},${-level * PITCH + (level === 0 ? 14 : SIDE + track)}`;
      // A stub leads from the corner into each tile where the route starts or ends.
      const ends = (graph?.edges ?? [])
        .filter((edge) => edge.flow === flow && edge.kind === "stream")
        .flatMap(({ from, to }) => [from, to])
        .flatMap((node) => this.run.tiles.get(graph?.nodes[node].tile ?? "") ?? []);
      const d = [
        ...own.map(([c1, l1, c2, l2]) => `M${corner(c1, l1)}L${corner(c2, l2)}`),
        ...ends.map(({ column, level }) => `M${corner(column, level)}l${track + 7},${-track - 7}`),
      ].join("");
      const onclick = () => store.select({ net });
      return svg("path", { class: "route", d, onclick }, svg("title", {}, net));
    });
    fill(this.drawing.content, backdrop, [...this.cells.values()], svg("g", {}, this.routes));
  }

  private cell(tile: Tile): SVGGElement {
    const box = { width: SIDE, height: SIDE, rx: 4 };
    return svg(
      "g",
      {
        class: "cell",
        role: "button",
        "aria-label": tileNumbers(tile.key),
        transform: `translate(${tile.column * PITCH} ${-tile.level * PITCH})`,
        onclick: () => store.select({ tile: tile.key }),
      },
      svg("title", {}, `${tileNumbers(tile.key)} ${tile.kernels.join(", ")}`),
      svg("rect", { ...box, class: "ground" }),
      svg("rect", { ...box, class: "heat" }),
      svg(
        "text",
        { x: SIDE / 2, y: 18 },
        shortened((tile.kernels[0] ?? "").replace(/^core_\d+_\d+\./, ""), 9),
      ),
      svg("text", { x: SIDE / 2, y: 38, class: "share" }),
    );
  }

  /** The arrows go from tile to tile. */
  private onKey(key: KeyboardEvent): void {
    const move = MOVES[key.key];
    if (!move || key.altKey || key.target !== this.drawing.element) return;
    key.preventDefault();
    const tiles = this.run.sortedTiles();
    const from = this.run.tiles.get(this.focus.tile ?? "");
    const along = (tile: Tile) =>
      from ? (tile.column - from.column) * move[0] + (tile.level - from.level) * move[1] : 1;
    const distance = (tile: Tile) =>
      from
        ? 9 * Math.hypot(tile.column - from.column, tile.level - from.level) - 8 * along(tile)
        : 0;
    const [next] = tiles
      .filter((tile) => along(tile) > 0)
      .sort((a, b) => distance(a) - distance(b));
    if (next) store.select({ tile: next.key });
  }
}
