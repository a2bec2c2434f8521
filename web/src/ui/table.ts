import { entryOf, store, withEntry } from "../state";
import { classes, h, redraw, type Child } from "./dom";
import { precise, whole } from "./format";

export interface Column<Row> {
  title: string;
  /** What it sorts by, and shows unless there is a `cell`. */
  value?: (row: Row) => string | number;
  cell?: (row: Row) => Child;
}

export interface Order {
  column: number;
  descending: boolean;
}

const NATURAL = new Intl.Collator("en", { numeric: true });

export function compare(a: string | number, b: string | number): number {
  if (typeof a === "number" && typeof b === "number") return a - b;
  return NATURAL.compare(String(a), String(b));
}

/** The order after a click on a heading. Figures start with the largest. */
export function nextOrder(order: Order | undefined, column: number, isFigure: boolean): Order {
  return { column, descending: order?.column === column ? !order.descending : isFigure };
}

/** The order that the fragment has for a table. */
export function savedOrder(table: string): Order | undefined {
  const [, column, way] = /^(\d+)(up|down)$/.exec(entryOf(store.state.sort, table)) ?? [];
  return way ? { column: Number(column), descending: way === "down" } : undefined;
}

export function saveOrder(table: string, { column, descending }: Order): void {
  store.set({ sort: withEntry(store.state.sort, table, `${column}${descending ? "down" : "up"}`) });
}

export function ariaSort(order: Order | undefined, column: number): string | undefined {
  if (order?.column !== column) return undefined;
  return order.descending ? "descending" : "ascending";
}

/** A table of at most some thousand rows, which sorts by any column that has a value. */
export class Table<Row> {
  readonly element: HTMLElement;
  /** It sorts all its rows, and then shows so many, unless the user asks for more. */
  most = Infinity;
  private rows: Row[] = [];
  private isSelected: (row: Row) => boolean = () => false;

  constructor(
    private readonly label: string,
    private readonly columns: Column<Row>[],
    private readonly onRow?: (row: Row) => void,
    private readonly onSort?: (column: number) => void,
  ) {
    this.element = h("table", { "aria-label": label });
  }

  show(rows: Row[], isSelected = this.isSelected): HTMLElement {
    this.rows = rows;
    this.isSelected = isSelected;
    const order = savedOrder(this.label);
    const value = order && this.columns[order.column]?.value;
    const sign = order?.descending ? -1 : 1;
    const sorted = value ? [...rows].sort((a, b) => sign * compare(value(a), value(b))) : rows;
    const most = entryOf(store.state.all, this.label) ? Infinity : this.most;
    const shown = sorted.filter((row, place) => place < most || isSelected(row));
    const showAll = () => store.set({ all: withEntry(store.state.all, this.label, "1") });
    redraw(
      this.element,
      shown.length < rows.length &&
        h(
          "caption",
          {},
          `${whole(shown.length)} of ${whole(rows.length)} rows; sorting takes in all. `,
          h("button", { onclick: showAll }, "Show all"),
        ),
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          this.columns.map((_, index) => this.heading(index)),
        ),
      ),
      h(
        "tbody",
        {},
        shown.map((row) => this.row(row)),
      ),
    );
    return this.element;
  }

  private isFigure(column: Column<Row>): boolean {
    return this.rows.length > 0 && typeof column.value?.(this.rows[0]) === "number";
  }

  private heading(index: number): HTMLElement {
    const column = this.columns[index];
    const order = savedOrder(this.label);
    const onclick = () => {
      saveOrder(this.label, nextOrder(order, index, this.isFigure(column)));
      this.onSort?.(index);
    };
    return h(
      "th",
      { class: this.isFigure(column) && "figure", "aria-sort": ariaSort(order, index) },
      column.value ? h("button", { onclick }, column.title) : column.title,
    );
  }

  private row(row: Row): HTMLElement {
    const cell = (column: Column<Row>) => {
      const value = column.value?.(row);
      const isFigure = typeof value === "number";
      const content = column.cell?.(row) ?? (isFigure ? precise(value) : value);
      return h("td", { class: classes({ figure: isFigure, zero: value === 0 }) }, content);
    };
    const { onRow } = this;
    return h(
      "tr",
      { class: this.isSelected(row) && "selected", onclick: onRow && (() => onRow(row)) },
      this.columns.map(cell),
    );
  }
}
