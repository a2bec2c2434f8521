// Which rows a stall table has, and in what order. Work is done once a shape where it can be.

import type { Shape } from "../../data";
import type { Records } from "../../model/records";
import { compare, type Order } from "../../ui/table";

const OWN_TEXT = /^[acdlms]{0,5}_?[\d,]*$/;

/** The stalls of one shape: one bundle, and the same buffers or ports. */
export interface Group {
  first: number;
  count: number;
  cycles: number;
}

/** The records of a table that pass `keeps`, and whose rows show every word of `text`. */
export function filtered(
  records: Records,
  table: number,
  text: string,
  keeps: (shape: Shape) => boolean,
  ownCells: (index: number) => (string | number)[],
): Uint32Array {
  const named = records.find(text.trim().toUpperCase());
  if (named !== undefined && records.shapeOf(named).table === table) return Uint32Array.of(named);
  const words = text.toLowerCase().split(/\s+/);
  // The words that a shape's cells lack. A record's own cells are figures and the names of stalls.
  const lacking = records.shapes.map((shape) => {
    const cells = shape.cells.join("\n").toLowerCase();
    const rest = words.filter((word) => !cells.includes(word));
    const mayPass =
      shape.table === table && keeps(shape) && rest.every((word) => OWN_TEXT.test(word));
    return mayPass ? rest.map((word) => word.replaceAll(",", "").toUpperCase()) : undefined;
  });
  const rows = new Uint32Array(records.length);
  let count = 0;
  for (let index = 0; index < records.length; index++) {
    const rest = lacking[records.shape[index]];
    const own = rest?.length ? ownCells(index).join("\n") : "";
    if (rest?.every((word) => own.includes(word))) rows[count++] = index;
  }
  return rows.subarray(0, count);
}

/** Shapes can differ in what no cell shows, so groups go by the cells. */
export function grouped(records: Records, rows: Uint32Array): Map<number, Group> {
  const byCells = new Map<string, Group>();
  const byShape: Group[] = [];
  for (const index of rows) {
    let group = byShape[records.shape[index]];
    if (!group) {
      const key = JSON.stringify(records.shapeOf(index).cells);
      group = byCells.get(key) ?? { first: index, count: 0, cycles: 0 };
      byCells.set(key, (byShape[records.shape[index]] = group));
    }
    group.count++;
    group.cycles += records.duration[index];
  }
  return new Map([...byCells.values()].map((group) => [group.first, group]));
}

/** Each shape's place in the order of one column's text. */
export function ranksBy(records: Records, column: number): number[] {
  const texts = [...new Set(records.shapes.map((shape) => shape.cells[column] ?? ""))];
  const ranks = new Map(texts.sort(compare).map((text, rank) => [text, rank]));
  return records.shapes.map((shape) => ranks.get(shape.cells[column] ?? "") ?? 0);
}

/** A stable counting sort: a million rows have few different keys. */
export function sorted(
  rows: Uint32Array,
  keyOf: (index: number) => number,
  order: Order,
): Uint32Array {
  const keys = new Float64Array(rows.length).map((_, position) => keyOf(rows[position]));
  const starts = new Map<number, number>();
  for (const key of keys) starts.set(key, (starts.get(key) ?? 0) + 1);
  let start = 0;
  for (const key of [...starts.keys()].sort((a, b) => (order.descending ? b - a : a - b))) {
    const count = starts.get(key) ?? 0;
    starts.set(key, start);
    start += count;
  }
  const result = new Uint32Array(rows.length);
  keys.forEach((key, position) => {
    const place = starts.get(key) ?? 0;
    result[place] = rows[position];
    starts.set(key, place + 1);
  });
  return result;
}
