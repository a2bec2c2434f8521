import { STALL_KINDS, type BufferSummary } from "../data";
import type { Focus } from "../model/focus";
import { keyOf, type Run } from "../model/run";
import { store } from "../state";
import { choice, legend, nameLink, notice, stateBar, toolbar } from "../ui/controls";
import { h, redraw, type Child } from "../ui/dom";
import { capital, counted, decimal, percent } from "../ui/format";
import { bankMap } from "./bank_map";
import { conflictTable } from "./overview";
import type { View } from "./view";

const MOST_KERNELS = 6;
const MOST_TILES = 3;
const MOST_CONFLICTS = 8;

function figures(run: Run, base: Run): HTMLElement {
  const row = (title: string, of: (one: Run) => number) => {
    const change = percent(of(run) - of(base), of(base));
    const sign = change < 0 ? "▼ −" : "▲ +";
    const delta = change !== 0 && h("b", {}, `${sign}${decimal(Math.abs(change))} %`);
    const cells = [decimal(of(run)), delta].map((cell) => h("td", { class: "figure" }, cell));
    return h("tr", {}, h("th", {}, title), cells);
  };
  return h(
    "table",
    {},
    row(run.data.hasFixedWork ? "Cycles" : "Cycles an iteration", (one) =>
      run.data.hasFixedWork ? one.summary.cycles : one.summary.iteration_cycles,
    ),
    STALL_KINDS.map((kind) => row(`${capital(kind)} stall cycles`, (one) => one.total(kind))),
    h(
      "tr",
      {},
      h("th", {}, "Bottleneck"),
      h("td", { class: "figure" }, nameLink(run, run.summary.bottleneck)),
      h("td"),
    ),
  );
}

/** The selected tile or that of the costliest conflict, and those that its buffers went to. */
function tilesToShow(runs: Run[], focus: Focus): string[] {
  const worst = runs.flatMap((run) => run.conflicts)[0];
  const first = focus.memory ?? (worst ? keyOf(worst) : runs[0].sortedTiles()[0]?.key);
  const names = runs.flatMap((run) => run.tiles.get(first)?.buffers ?? []).map(({ name }) => name);
  const others = runs.flatMap((run) => names.flatMap((name) => run.buffers.get(name) ?? []));
  return [...new Set([first, ...others.map(keyOf)])].slice(0, MOST_TILES);
}

/** Runs side by side, each against the first that finished. */
export function compare(variants: (Run | { name: string; fault: string })[]): View {
  const element = h("div", { class: "sheet wide" });
  const runs = variants.filter((variant): variant is Run => "data" in variant);
  const base = runs.find((run) => run.summary.status === "finished") ?? runs[0];
  const longest = Math.max(...runs.map((run) => run.summary.cycles));
  const hasMoved = (buffer: BufferSummary) => {
    const before = base.buffers.get(buffer.name) ?? buffer;
    return before.address !== buffer.address || keyOf(before) !== keyOf(buffer);
  };
  const column = (run: Run, focus: Focus, kernels: string[], tiles: string[]): Child => [
    h(
      "header",
      {},
      h("h2", {}, run.data.name),
      run.data.fault && notice(run.data.fault),
      h(
        "span",
        { class: "muted" },
        run === base
          ? "The others are held against this one."
          : `${counted([...run.buffers.values()].filter(hasMoved).length, "buffer")} moved (➜)`,
      ),
    ),
    run.summary.status === "finished" ? figures(run, base) : h("b", {}, run.summary.status),
    h(
      "ol",
      { class: "chart" },
      kernels.map((name) => {
        const kernel = run.kernels.get(name);
        return (
          kernel &&
          h(
            "li",
            {},
            nameLink(run, name),
            stateBar(kernel.cycles, longest),
            `${decimal(kernel.cycles_per_call)} a call`,
          )
        );
      }),
    ),
    h(
      "div",
      {},
      tiles.map((key) => {
        const tile = run.tiles.get(key);
        return tile && bankMap(run, tile, focus, hasMoved);
      }),
    ),
    h(
      "div",
      {},
      run.total("memory") === 0
        ? "No bank conflict stalls a core."
        : conflictTable(run, true).show(run.conflicts.slice(0, MOST_CONFLICTS)),
    ),
  ];
  return {
    element,
    update(_, focus) {
      const tiles = base ? tilesToShow(runs, focus) : [];
      const worst = [...(base?.kernels ?? [])].sort(
        ([, a], [, b]) => b.cycles.memory - a.cycles.memory,
      );
      const kernels = [...new Set([focus.kernel ?? [], worst.map(([name]) => name)].flat())];
      const keys = [...new Set(runs.flatMap((run) => run.sortedTiles().map(({ key }) => key)))];
      const options = keys.map((key): [string, string] => [key, key]);
      redraw(
        element,
        toolbar(
          choice("Tile", options, tiles[0], (tile) => store.select({ tile })),
          legend(),
        ),
        h(
          "div",
          { class: "sides" },
          variants.map((variant) =>
            "data" in variant
              ? h(
                  "section",
                  { "aria-label": variant.data.name },
                  column(variant, focus, kernels.slice(0, MOST_KERNELS), tiles),
                )
              : h("section", {}, h("header", {}, h("h2", {}, variant.name), notice(variant.fault))),
          ),
        ),
      );
    },
  };
}
