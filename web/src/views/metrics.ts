import { STALL_KINDS, type StallKind } from "../data";
import type { Run, Tile } from "../model/run";
import { store } from "../state";
import { choice, legend, nameLinks, stateBar, tileLink, toolbar } from "../ui/controls";
import { h, redraw } from "../ui/dom";
import { capital, percent, precise } from "../ui/format";
import { Table, type Column } from "../ui/table";
import type { View } from "./view";

const CHARTED_TILES = 12;

/** Vitis Analyzer's Performance Metrics: a chart of one kind of stall, and a table of all. */
export function metrics(run: Run): View {
  const tiles = run.sortedTiles().filter((tile) => tile.kernels.length > 0);
  const share = (tile: Tile, kind: StallKind) => tile.percent[kind];
  const columnsOf = (kind: StallKind): Column<Tile>[] => [
    {
      title: `${capital(kind)} Stall Time (ns)`,
      value: (tile) => tile.ns[kind],
    },
    { title: `${capital(kind)} Stall Time (%)`, value: (tile) => share(tile, kind) },
    { title: `${capital(kind)} Stall Count`, value: (tile) => tile.counts[kind] },
  ];
  const leading: Column<Tile>[] = [
    { title: "Tile", value: (tile) => tile.key, cell: (tile) => tileLink(tile.key) },
    {
      title: "Kernels",
      value: (tile) => tile.kernels[0],
      cell: (tile) => nameLinks(run, tile.kernels),
    },
    { title: "Time by state", cell: (tile) => stateBar(tile.cycles, run.summary.cycles) },
  ];
  const steady = (tiles[0]?.steadyPercent ? STALL_KINDS : []).map((kind): Column<Tile> => ({
    title: `${capital(kind)} in the Steady State (%)`,
    value: (tile) => tile.steadyPercent?.[kind] ?? 0,
  }));
  const table = new Table<Tile>(
    "Performance Metrics",
    [...leading, ...STALL_KINDS.flatMap(columnsOf), ...steady],
    (tile) => store.select({ tile: tile.key }),
    (column) => {
      const heat = STALL_KINDS[Math.floor((column - leading.length) / 3)];
      if (heat) store.set({ heat });
    },
  );
  const top = h("div");
  const element = h("div", { class: "sheet wide" }, top, table.element);
  const chartRow = (tile: Tile, kind: StallKind, most: number, selected: boolean) =>
    h(
      "li",
      { class: selected && "selected" },
      tileLink(tile.key),
      h(
        "span",
        { class: "bar" },
        h("i", { class: kind, style: `width:${percent(tile.cycles[kind], most)}%` }),
      ),
      h("span", {}, `${precise(share(tile, kind))} %`),
    );
  return {
    element,
    update(state, focus) {
      const kind = STALL_KINDS.find((one) => one === state.heat) ?? "memory";
      const worst = [...tiles].sort((a, b) => b.cycles[kind] - a.cycles[kind]);
      const options = STALL_KINDS.map((one): [string, string] => [
        one,
        `${capital(one)} Stall Time (%)`,
      ]);
      redraw(
        top,
        toolbar(
          choice("Metric", options, kind, (heat) => store.set({ heat })),
          tiles.length > CHARTED_TILES && `The ${CHARTED_TILES} tiles that stall most`,
          h("span", { class: "muted" }, "Of the run as it was asked for, start and end included."),
          legend(),
        ),
        h(
          "ol",
          { class: "chart", "aria-label": "Chart" },
          worst
            .slice(0, CHARTED_TILES)
            .map((one) => chartRow(one, kind, worst[0].cycles[kind], one.key === focus.tile)),
        ),
      );
      table.show(tiles, (tile) => tile.key === focus.tile);
    },
  };
}
