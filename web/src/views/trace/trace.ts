import { scaleLinear, type ScaleLinear } from "d3-scale";
import { event, select } from "d3-selection";
import { zoom, zoomIdentity } from "d3-zoom";
import { focusOf, type Focus } from "../../model/focus";
import { firstWhere } from "../../model/packed";
import type { Run } from "../../model/run";
import { stallPath } from "../../model/stall_path";
import { NO_FILTERS, store, type State } from "../../state";
import { button, legend, notice, openMenu, probe, toolbar, windowFor } from "../../ui/controls";
import { classes, fill, h } from "../../ui/dom";
import { counted, whole } from "../../ui/format";
import { VirtualList } from "../../ui/virtual_list";
import type { View } from "../view";
import { traceLanes, type TraceLane } from "./lanes";
import { AXIS_HEIGHT, LANE_HEIGHT, Painter } from "./painter";

/** Vitis Analyzer's Trace view. */
export class TraceView implements View {
  readonly element: HTMLElement;
  private readonly all: TraceLane[];
  private lanes: TraceLane[] = [];
  private focus: Focus = { buffers: [] };
  private readonly canvas = h("canvas", { tabindex: 0, role: "img", "aria-label": "Trace" });
  private readonly labels = new VirtualList(
    LANE_HEIGHT,
    (position) => this.label(position),
    () => this.paint(),
  );
  private readonly status = h("span", { class: "muted", role: "status" });
  private readonly gaps = h("div");
  private readonly filterButton = button("Filter Trace", () => this.filter());
  private readonly clearButton = button("Clear All Filters", () => store.set(NO_FILTERS));
  private readonly behaviour = zoom<HTMLCanvasElement, unknown>();
  private readonly cycles: number;
  private range: [number, number];
  private selection = "";
  /** The mouse has moved the range since the fragment last had it. */
  private isByHand = false;

  constructor(private readonly run: Run) {
    this.all = traceLanes(run);
    this.cycles = Math.max(run.summary.cycles, 1);
    this.range = [0, this.cycles];
    const oncontextmenu = (click: MouseEvent) =>
      openMenu(click, [
        ...(this.focus.tile ? [{ text: "Filter Trace", act: () => this.filter() }] : []),
        { text: "Clear All Filters", act: () => store.set(NO_FILTERS) },
      ]);
    this.element = h(
      "div",
      { class: "pane" },
      toolbar(
        button("+", () => this.scale(0.5), "Zoom in"),
        button("−", () => this.scale(2), "Zoom out"),
        button("Whole run", () => this.moveTo(0, this.cycles)),
        this.filterButton,
        this.clearButton,
        this.status,
        legend(),
      ),
      this.gaps,
      h("div", { class: "trace", oncontextmenu }, this.labels.element, this.canvas),
    );
    this.labels.element.ariaLabel = "Lanes";
    this.canvas.onclick = (click) => this.onClick(click);
    this.canvas.onmousemove = (move) => (this.canvas.title = this.describe(move));
    this.canvas.onkeydown = (key) => this.onKey(key);
    this.behaviour.scaleExtent([1, this.cycles]).on("zoom", () => {
      if (!event.sourceEvent) return;
      this.isByHand = true;
      const x = scaleLinear().domain([0, this.cycles]).range([0, this.canvas.clientWidth]);
      this.range = event.transform.rescaleX(x).domain();
      this.paint();
    });
    this.behaviour.on("end", () => this.isByHand && this.noteRange());
    select(this.canvas).call(this.behaviour).on("dblclick.zoom", null);
    new ResizeObserver(() => this.show(...this.range)).observe(this.canvas);
  }

  update(state: State, focus: Focus): void {
    this.focus = focus;
    this.lanes = this.filtered(state);
    this.filterButton.disabled = !focus.tile;
    const selection = JSON.stringify([state.stall, state.cycle, focus.tile, focus.buffers]);
    const isNew = selection !== this.selection;
    const hidesIt = this.selection !== "" && !this.lanes.some((lane) => this.isSelected(lane));
    if (isNew && focus.tile && hidesIt) {
      store.note({ lanes: "" });
      this.lanes = this.all;
    }
    this.clearButton.disabled = this.lanes === this.all && !state.filter && !state.only;
    this.selection = selection;
    const [from, to] = state.range.split(":").map(Number);
    const mark = this.mark();
    if (from < to) this.show(from, to);
    else if (isNew && mark) this.showAround(...mark);
    this.labels.show(this.lanes.length);
    const selected = this.lanes.findIndex((lane) => this.isSelected(lane));
    if (isNew && selected >= 0) this.labels.reveal(selected);
  }

  private mark(): [number, number] | undefined {
    const { records } = this.run;
    const { record } = this.focus;
    const cycle = Number.parseInt(store.state.cycle);
    if (record !== undefined) return [records.start[record], records.end(record)];
    return cycle >= 0 ? [cycle, cycle + 1] : undefined;
  }

  private filter(): void {
    store.set({ lanes: this.focus.shape ? store.state.stall : (this.focus.tile ?? "") });
  }

  /** The lanes of a tile; or of a stall, of those it is related to, and of what lies between. */
  private filtered(state: State): TraceLane[] {
    const { run } = this;
    const of = focusOf(run, {
      ...state,
      stall: state.lanes,
      kernel: "",
      buffer: "",
      tile: state.lanes,
    });
    if (!of.tile) return this.all;
    if (of.record === undefined) return this.all.filter(({ tile }) => tile === of.tile);
    const agents = [of.record, ...run.records.related(of.record)].map(
      (index) => run.records.shapeOf(index).lane,
    );
    const nodes = [...stallPath(run, of).nodes].map((node) => run.data.graph?.nodes[node]);
    return this.all.filter((lane) => {
      if (lane.agent === undefined) return lane.buffers.some((name) => of.buffers.includes(name));
      const kernels = lane.name === "core" ? run.tiles.get(lane.tile)?.kernels : undefined;
      const isOnPath = nodes.some(
        (node) =>
          node && (kernels ?? [lane.subject]).includes(node.name) && node.tile === lane.tile,
      );
      return isOnPath || agents.includes(lane.agent);
    });
  }

  private isSelected(lane: TraceLane): boolean {
    const { shape, kernel, buffers, tile } = this.focus;
    if (shape) return lane.agent === shape.lane;
    if (buffers.length) return lane.buffers.some((name) => buffers.includes(name));
    return lane.tile === tile && (!kernel || lane.name === "core");
  }

  private label(position: number): HTMLElement {
    const lane = this.lanes[position];
    const opens = position === this.labels.first || this.lanes[position - 1].tile !== lane.tile;
    const kernel = lane.name === "core" && this.run.tiles.get(lane.tile)?.kernels[0];
    const selection = kernel ? { kernel } : { buffer: lane.buffers[0] ?? lane.subject };
    return h(
      "div",
      { class: classes({ lane: true, opens, selected: this.isSelected(lane) }), role: "row" },
      h("span", {}, opens && probe(lane.tile, { tile: lane.tile })),
      h("span", { class: "muted" }, lane.name),
      h("span", { title: lane.subject }, probe(lane.subject, selection)),
    );
  }

  private get x(): ScaleLinear<number, number> {
    return scaleLinear().domain(this.range).range([0, this.canvas.clientWidth]);
  }

  private paint(): void {
    if (!this.canvas.clientWidth) return;
    const painter = new Painter(this.canvas, this.x);
    const shown = this.lanes.slice(this.labels.first, this.labels.end);
    painter.axis();
    shown.forEach((lane, row) => painter.lane(lane, row, this.isSelected(lane)));
    const mark = this.mark();
    const row = shown.findIndex((lane) => lane.agent === (this.focus.shape?.lane ?? -1));
    if (mark) painter.mark(...mark, row < 0 ? undefined : row);
    const [from, to] = [Math.floor(this.range[0] + 1e-6), Math.ceil(this.range[1] - 1e-6)];
    const lanes = `${whole(this.lanes.length)} of ${counted(this.all.length, "lane")}`;
    this.status.textContent = `Cycles ${whole(from)} to ${whole(to)} · ${lanes}`;
    const detail = this.run.excerpts[0];
    const isWhole = detail.from === 0 && detail.accessesTo >= this.cycles;
    fill(
      this.gaps,
      !isWhole &&
        notice(
          `Full detail covers the cycles ${whole(detail.from)} to ${whole(detail.changesTo)}, `,
          `and the banks' to ${whole(detail.accessesTo)}. Hatched cycles have only the stall records. `,
          "To see them, run again with ",
          windowFor(this.run, from < detail.from ? from : Math.max(from, detail.accessesTo)),
        ),
    );
  }

  private show(from: number, to: number): void {
    const span = Math.max(1, Math.min(to - from, this.cycles));
    const start = Math.max(0, Math.min(from, this.cycles - span));
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.range = [start, start + span];
    this.behaviour.translateExtent([
      [0, 0],
      [width, height],
    ]);
    const transform = zoomIdentity.scale(this.cycles / span);
    select(this.canvas).call(
      this.behaviour.transform,
      transform.translate((-start * width) / this.cycles, 0),
    );
    this.paint();
  }

  private showAround(start: number, end: number): void {
    const span = Math.max(24, 2 * (end - start));
    this.show(start - span / 4, start + (3 * span) / 4);
  }

  private moveTo(from: number, to: number): void {
    this.show(from, to);
    this.noteRange();
  }

  private noteRange(): void {
    this.isByHand = false;
    store.note({ range: this.range.map((cycle) => Number(cycle.toFixed(2))).join(":") });
  }

  /** Around the marked cycle if it is in sight. */
  private scale(factor: number): void {
    const [from, to] = this.range;
    const marked = (this.mark()?.[0] ?? -1) + 0.5;
    const pivot = marked > from && marked < to ? marked : (from + to) / 2;
    const span = Math.max(1, (to - from) * factor);
    const start = pivot - ((pivot - from) / (to - from)) * span;
    const aligned = span === 1 ? Math.floor(pivot) : start;
    this.moveTo(aligned, aligned + span);
  }

  private under(mouse: MouseEvent): { lane?: TraceLane; cycle: number } {
    const row = Math.floor((mouse.offsetY - AXIS_HEIGHT) / LANE_HEIGHT);
    const lane = row < 0 ? undefined : this.lanes[this.labels.first + row];
    return { lane, cycle: Math.floor(this.x.invert(mouse.offsetX)) };
  }

  private describe(mouse: MouseEvent): string {
    const { lane, cycle } = this.under(mouse);
    const slices = lane?.slices() ?? [];
    const slice = slices[firstWhere(slices.length, (index) => slices[index].end > cycle)];
    if (!slice || slice.start > cycle) return `cycle ${whole(cycle)}`;
    return `${slice.label}: ${counted(slice.end - slice.start, "cycle")} from ${whole(slice.start)}`;
  }

  private onClick(click: MouseEvent): void {
    const { lane, cycle } = this.under(click);
    if (!lane) return;
    this.noteRange();
    const { records } = this.run;
    const record = lane.agent === undefined ? undefined : records.nextIn(lane.agent, cycle);
    const isStall = record !== undefined && records.start[record] <= cycle;
    store.select(
      isStall ? { stall: records.name(record) } : { tile: lane.tile, cycle: String(cycle) },
      { range: store.state.range },
    );
  }

  private onKey(key: KeyboardEvent): void {
    const [from, to] = this.range;
    const pan = (step: number) => () => this.moveTo(from + step, to + step);
    const actions: Record<string, () => void> = {
      "+": () => this.scale(0.5),
      "=": () => this.scale(0.5),
      "-": () => this.scale(2),
      Home: () => this.moveTo(0, this.cycles),
      ArrowLeft: pan(-Math.max(1, (to - from) / 5)),
      ArrowRight: pan(Math.max(1, (to - from) / 5)),
      ArrowUp: () => this.labels.scrollTo(this.labels.first - 3),
      ArrowDown: () => this.labels.scrollTo(this.labels.first + 3),
    };
    if (!actions[key.key] || key.ctrlKey || key.metaKey || key.altKey) return;
    key.preventDefault();
    actions[key.key]();
  }
}
