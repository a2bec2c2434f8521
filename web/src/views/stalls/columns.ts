import type { Shape } from "../../data";
import type { Run } from "../../model/run";
import { nameLink, probe } from "../../ui/controls";
import { separated, type Child } from "../../ui/dom";
import { whole } from "../../ui/format";
import { ranksBy, type Group } from "./rows";

export interface StallColumn {
  title: string;
  /** In characters. */
  width: number;
  isFigure?: boolean;
  cell: (index: number) => Child;
  /** Makes the function to sort by; none for the order in which the stalls happened. */
  key?: () => (index: number) => number;
}

/** What a row shows beside the cells of its shape. */
export function ownCells(run: Run, index: number): (string | number)[] {
  const { records } = run;
  const start = run.picoseconds(records.start[index]);
  const names = [index, ...records.related(index)].map((one) => records.name(one));
  return [start, run.picoseconds(records.end(index)) - start, ...names];
}

export function stallLink(run: Run, index: number): HTMLElement {
  return probe(run.records.name(index), { stall: run.records.name(index) });
}

/** A cell that is the same for all stalls of a shape, as a link to what it names. */
function shapeCell(run: Run, shape: Shape, title: string, text: string): Child {
  const regions = shape.regions.map((region) => run.regions[region]);
  const far = run.data.graph?.nodes[shape.farNode];
  if (text === "") return text;
  if (/tile$/i.test(title)) return probe(text, { tile: run.lanes[shape.lane].tile });
  if (title === "Stalled Kernel") {
    return probe(text, { kernel: run.data.kernels[shape.kernel ?? 0].name });
  }
  if (title === "Bank Conflict") return probe(text, { tile: regions[0].tile });
  if (/^buffer/i.test(title)) {
    const named = regions.find(
      ({ buffer, name }) => buffer === text || text.startsWith(`${name} (`),
    );
    const system = regions.find(({ node }) => run.data.graph?.nodes[node].kind === "system");
    return probe(text, { buffer: (named ?? system ?? regions[0]).buffer });
  }
  if (/^(Full|Empty|Lock Holder)/i.test(title) && far && far.kind !== "io") {
    return probe(text, far.kind === "kernel" ? { kernel: far.name } : { buffer: far.name });
  }
  if (title === "Stalled Port" && shape.flow !== undefined) {
    return probe(text, { net: run.data.routes[shape.flow].net });
  }
  return title === "STALLED INSTANCE" ? nameLink(run, text) : text;
}

/** AMD's columns. With `groups`, a row is the first stall of its group, and has its sums. */
export function columnsOf(run: Run, table: number, groups?: Map<number, Group>): StallColumn[] {
  const { records } = run;
  const { columns, startColumn, relatedColumn } = records.tables[table];
  const shapes = records.shapes.filter((shape) => shape.table === table);
  const longestFigure = whole(run.picoseconds(run.summary.cycles)).length;
  const longestName = String(records.length).length + records.tables[table].prefix.length + 1;
  const figure = (title: string, of: (index: number) => number): StallColumn => ({
    title,
    width: Math.max(title.length + 2, 1.15 * longestFigure) + 2,
    isFigure: true,
    cell: (index) => whole(of(index)),
    key: () => of,
  });
  const start = (index: number) => run.picoseconds(records.start[index]);
  return columns.flatMap((title, column): StallColumn[] => {
    if (column === 0) {
      return [
        {
          title: groups ? "First" : title,
          width: Math.max(longestName, 6) + 4,
          cell: (at) => stallLink(run, at),
        },
      ];
    }
    if (groups && column === startColumn) {
      return [
        figure("Count", (index) => groups.get(index)?.count ?? 0),
        figure("Total (cycles)", (index) => groups.get(index)?.cycles ?? 0),
      ];
    }
    if (column === startColumn) return [{ ...figure(title, start), key: undefined }];
    if (groups && (column === startColumn + 1 || column === relatedColumn)) return [];
    if (column === startColumn + 1) {
      return [figure(title, (index) => run.picoseconds(records.end(index)) - start(index))];
    }
    if (column === relatedColumn) {
      const cell = (index: number) =>
        separated(
          records.related(index).map((other) => stallLink(run, other)),
          " ",
        );
      const most = records.mostRelated(table);
      const width = Math.max(title.length + 2, Math.min(most, 3) * (longestName + 2)) + 2;
      return [{ title, width, cell, key: () => (index) => records.countRelated(index) }];
    }
    const longest = shapes.reduce((most, { cells }) => Math.max(most, cells[column].length), 0);
    // A column that no stall fills would push the others out of sight.
    if (longest === 0 && shapes.length > 0 && column > relatedColumn && relatedColumn > 0)
      return [];
    const cell = (index: number) => {
      const shape = records.shapeOf(index);
      return shapeCell(run, shape, title, shape.cells[column]);
    };
    const key = () => {
      const ranks = ranksBy(records, column);
      return (index: number) => ranks[records.shape[index]];
    };
    return [{ title, width: Math.min(Math.max(longest, title.length + 2), 40) + 2, cell, key }];
  });
}
