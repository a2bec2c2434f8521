import { STALL_KINDS, type Shape } from "../../data";
import { concerns, type Focus } from "../../model/focus";
import type { Run } from "../../model/run";
import { NO_FILTERS, store, type State } from "../../state";
import { choice, notice, openMenu, toolbar } from "../../ui/controls";
import { classes, h, redraw } from "../../ui/dom";
import { capital, counted, whole } from "../../ui/format";
import { ariaSort, nextOrder, savedOrder, saveOrder, type Order } from "../../ui/table";
import { VirtualList } from "../../ui/virtual_list";
import type { View } from "../view";
import { columnsOf, ownCells, type StallColumn } from "./columns";
import { filtered, grouped, sorted, type Group } from "./rows";

/** Text is narrower than as many digits, by which the columns are measured. */
const NARROWEST = 0.84;

const ROW_HEIGHT = 24;

/** A cell may be too narrow for its text. */
function titled(cell: HTMLElement): HTMLElement {
  cell.title = cell.textContent ?? "";
  return cell;
}

/** Vitis Analyzer's Stalls view, with every kept record. */
export class StallsView implements View {
  readonly element: HTMLElement;
  private readonly kinds = h("span");
  private readonly search = h("input", { type: "search", "aria-label": "Filter" });
  private readonly grouping = h("input", { type: "checkbox" });
  private readonly narrowing = h("input", { type: "checkbox" });
  private readonly status = h("span", { class: "muted", role: "status" });
  private readonly head = h("div", { class: "row head", role: "row" });
  private readonly list = new VirtualList(ROW_HEIGHT, (position) => this.row(position));
  private readonly counts: number[];
  private table = 0;
  private order?: Order;
  private columns: StallColumn[] = [];
  private groups?: Map<number, Group>;
  private rows: Uint32Array = new Uint32Array();
  private focus: Focus = { buffers: [] };
  private concerned: boolean[] = [];
  // What the rows were made for, and what was last scrolled to.
  private query = "";
  private selection = "";

  constructor(private readonly run: Run) {
    const { records } = run;
    this.counts = records.tables.map(() => 0);
    for (const shape of records.shape) this.counts[records.shapes[shape].table]++;
    const kind = () => records.tables[this.table].kind;
    this.search.placeholder = "Filter by any text";
    this.search.oninput = () => store.set({ filter: this.search.value, kind: kind() });
    this.grouping.onchange = () => store.set({ group: this.grouping.checked ? "pc" : "" });
    this.narrowing.onchange = () => store.set({ only: this.narrowing.checked ? "1" : "" });
    const onkeydown = (key: KeyboardEvent) => this.onKey(key);
    const grid = h("div", { class: "grid", role: "grid", tabindex: 0, onkeydown });
    grid.ariaLabel = "Stalls";
    grid.append(this.head, this.list.element);
    this.element = h(
      "div",
      { class: "pane stalls" },
      toolbar(
        this.kinds,
        this.search,
        h("label", {}, this.grouping, "Group by PC and buffers"),
        h("label", {}, this.narrowing, "Only the selection"),
        this.status,
      ),
      this.cutNotice(),
      h("div", { class: "sideways" }, grid),
    );
  }

  private cutNotice(): HTMLElement | false {
    const { records } = this.run;
    const all = STALL_KINDS.reduce((sum, kind) => sum + this.run.data.totals.counts[kind], 0);
    const kept = STALL_KINDS.reduce((sum, _, table) => sum + this.counts[table], 0);
    return (
      kept < all &&
      notice(
        `The records stop at cycle ${whole(records.start[records.length - 1] ?? 0)}: `,
        `${whole(all - kept)} of the cores' ${whole(all)} stalls are left out. `,
        "The totals are exact. ",
        h("code", {}, "--max-records"),
        " keeps more.",
      )
    );
  }

  update(given: State, focus: Focus): void {
    const { records } = this.run;
    const selection = JSON.stringify([
      given.stall,
      given.tile,
      given.kernel,
      given.buffer,
      given.net,
    ]);
    const isNew = selection !== this.selection;
    if (!focus.shape || !given.only || this.concerned.length === 0) {
      this.concerned = records.shapes.map((shape) => concerns(this.run, given, focus, shape));
    }
    this.focus = focus;
    this.table = this.tableFor(given);
    const wasFiltered = this.query !== "";
    let hasChanged = this.findRows(given);
    // A link to a stall must lead to its row, whatever hides it.
    const isHidden =
      focus.shape?.table === this.table && !this.groups && !this.rows.includes(focus.record ?? -1);
    if (isNew && wasFiltered && isHidden) {
      store.note({ filter: "", only: "" });
      hasChanged = this.findRows(store.state);
    }
    const { state } = store;
    this.search.value = state.filter;
    this.grouping.checked = state.group !== "";
    this.narrowing.checked = state.only !== "";
    this.drawControls();
    this.list.show(this.rows.length);
    if (hasChanged || isNew) this.revealSelection();
    this.selection = selection;
  }

  /** The one that was chosen; or else one in which the selection has stalls, if need be. */
  private tableFor(state: State): number {
    const { tables, shapes } = this.run.records;
    const named = (kind: string) => tables.findIndex((table) => table.kind === kind);
    if (named(state.kind) >= 0) return named(state.kind);
    if (this.focus.shape) return this.focus.shape.table;
    const concerned = shapes.filter((_, shape) => this.concerned[shape]).map(({ table }) => table);
    const present = this.query ? this.table : Math.max(0, this.counts.findIndex(Boolean));
    const wanted = [named(state.heat), present, ...tables.keys()];
    return wanted.find((table) => concerned.includes(table)) ?? present;
  }

  private sortName(): string {
    return `${this.run.records.tables[this.table].kind} ${store.state.group ? "groups" : "stalls"}`;
  }

  /** Returns whether they are others than before. */
  private findRows(state: State): boolean {
    const { run } = this;
    const { records } = run;
    const byCycles = { column: records.tables[this.table].startColumn + 1, descending: true };
    this.order = savedOrder(this.sortName()) ?? (state.group ? byCycles : undefined);
    const narrows = state.only !== "" && Boolean(this.focus.tile || state.net);
    const narrowedTo = narrows && this.concerned.map(Number).join("");
    const query = JSON.stringify([this.table, state.filter, state.group, narrowedTo, this.order]);
    if (query === this.query) return false;
    this.query = query;
    const wanted = new Set(records.shapes.filter((_, shape) => this.concerned[shape]));
    const keeps = (shape: Shape) => !narrows || wanted.has(shape);
    let rows = filtered(records, this.table, state.filter, keeps, (index) => ownCells(run, index));
    const stalls = `${whole(rows.length)} of ${counted(this.counts[this.table], "stall")}`;
    this.groups = state.group ? grouped(records, rows) : undefined;
    if (this.groups) rows = Uint32Array.from(this.groups.keys());
    this.status.textContent = this.groups
      ? `${stalls}, in ${counted(rows.length, "group")}`
      : stalls;
    this.columns = columnsOf(this.run, this.table, this.groups);
    const key = this.order && this.columns[this.order.column]?.key;
    if (this.order && key) rows = sorted(rows, key(), this.order);
    else if (this.order?.descending) rows.reverse();
    this.rows = rows;
    this.list.first = 0;
    const widths = this.columns.map(({ width }) => `minmax(${NARROWEST * width}ch, ${width}fr)`);
    this.element.style.setProperty("--columns", widths.join(" "));
    const all = this.columns.reduce((sum, { width }) => sum + NARROWEST * width, 3);
    this.element.style.setProperty("--width", `${all}ch`);
    return true;
  }

  private drawControls(): void {
    const { tables } = this.run.records;
    const options = tables.map(({ kind }, table): [string, string] => [
      kind,
      `${kind === "dma" ? "DMA Lock" : capital(kind)} Stalls (${whole(this.counts[table])})`,
    ]);
    redraw(
      this.kinds,
      choice("Table", options, tables[this.table].kind, (kind) => store.set({ kind })),
    );
    const heading = ({ title, isFigure = false, key }: StallColumn, column: number) => {
      const onclick = () => {
        saveOrder(this.sortName(), nextOrder(this.order, column, isFigure && key !== undefined));
      };
      const sort = ariaSort(this.order, column);
      const attributes = { role: "columnheader", class: isFigure && "figure", "aria-sort": sort };
      return h("div", attributes, h("button", { onclick }, title));
    };
    redraw(this.head, this.columns.map(heading));
  }

  private revealSelection(): void {
    const { record } = this.focus;
    if (record !== undefined && !this.groups) {
      if (this.rows.includes(record)) this.list.reveal(this.rows.indexOf(record));
      return;
    }
    const isConcerned = (index: number) => this.concerned[this.run.records.shape[index]];
    if (this.rows.subarray(this.list.first, this.list.end).some(isConcerned)) return;
    const position = this.rows.findIndex(isConcerned);
    if (position >= 0) this.list.reveal(position);
  }

  private row(position: number): HTMLElement {
    const index = this.rows[position];
    const { records } = this.run;
    const stall = records.name(index);
    const selected = index === this.focus.record;
    const concerned = !this.focus.shape && this.concerned[records.shape[index]];
    const oncontextmenu = (event: MouseEvent) =>
      openMenu(event, [
        {
          text: "Filter Trace",
          act: () => store.select({ stall }, { view: "trace", lanes: stall }),
        },
        { text: "Clear All Filters", act: () => store.set(NO_FILTERS) },
      ]);
    const cell = (column: StallColumn) =>
      titled(
        h("div", { role: "gridcell", class: column.isFigure && "figure" }, column.cell(index)),
      );
    return h(
      "div",
      {
        class: classes({ row: true, selected, concerned }),
        role: "row",
        "aria-selected": selected,
        onclick: () => store.select({ stall }),
        oncontextmenu,
      },
      this.columns.map(cell),
    );
  }

  private onKey(key: KeyboardEvent): void {
    const at = this.focus.record === undefined ? -1 : this.rows.indexOf(this.focus.record);
    const { page, first } = this.list;
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page };
    const step = { ...steps, Home: -Infinity, End: Infinity }[key.key];
    if (step === undefined || this.rows.length === 0) return;
    key.preventDefault();
    (key.currentTarget as HTMLElement).focus();
    const wanted = at < 0 && Number.isFinite(step) ? first : at + step;
    const position = Math.max(0, Math.min(wanted, this.rows.length - 1));
    this.list.reveal(position);
    store.select({ stall: this.run.records.name(this.rows[position]) });
  }
}
