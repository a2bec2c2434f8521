import type { FigureRow } from "../data";
import { h } from "../ui/dom";

export function changeMark({ change, isBetter }: FigureRow): HTMLElement | false {
  return change !== undefined && h("b", { class: isBetter ? "better" : "worse" }, change);
}

export function figureTable(rows: FigureRow[]): HTMLElement {
  const row = (one: FigureRow) =>
    h(
      "tr",
      {},
      h("th", {}, one.title),
      [one.text, changeMark(one)].map((cell) => h("td", { class: "figure" }, cell)),
    );
  return h("table", {}, rows.map(row));
}
