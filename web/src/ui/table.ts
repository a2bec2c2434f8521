import { classes, h, redraw, type Child } from "./dom";
import { precise } from "./format";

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

export function ariaSort(order: Order | undefined, column: number): string | undefined {
  if (order?.column !== column) return undefined;
  return order.descending ? "descending" : "ascending";
}

/** A table of at most some thousand rows, which sorts by any column that has a value. */
export class Table<Row> {
  readonly element: HTMLElement;
  private order?: Order;
  private rows: Row[] = [];
  private isSelected: (row: Row) => boolean = () => false;

  constructor(
    label: string,
    private readonly columns: Column<Row>[],
    private readonly onRow?: (row: Row) => void,
    private readonly onSort?: (column: number) => void,
  ) {
    this.element = h("table", { "aria-label": label });
  }

  show(rows: Row[], isSelected = this.isSelected): HTMLElement {
    this.rows = rows;
    this.isSelected = isSelected;
    const value = this.order && this.columns[this.order.column].value;
    const sign = this.order?.descending ? -1 : 1;
    const sorted = value ? [...rows].sort((a, b) => sign * compare(value(a), value(b))) : rows;
    redraw(
      this.element,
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
        sorted.map((row) => this.row(row)),
      ),
    );
    return this.element;
  }

  private isFigure(column: Column<Row>): boolean {
    return this.rows.length > 0 && typeof column.value?.(this.rows[0]) === "number";
  }

  private heading(index: number): HTMLElement {
    const column = this.columns[index];
    const onclick = () => {
      this.order = nextOrder(this.order, index, this.isFigure(column));
      this.show(this.rows);
      this.onSort?.(index);
    };
    return h(
      "th",
      { class: this.isFigure(column) && "figure", "aria-sort": ariaSort(this.order, index) },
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
