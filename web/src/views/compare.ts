import type { BufferSummary } from "../data";
import type { Focus } from "../model/focus";
import { keyOf, type Run } from "../model/run";
import { store, type State } from "../state";
import { choice, legend, nameLink, notice, probe, stateBar, toolbar } from "../ui/controls";
import { h, redraw, type Child } from "../ui/dom";
import { counted, decimal, hex, whole } from "../ui/format";
import { Table } from "../ui/table";
import { bankMap } from "./bank_map";
import { figureTable } from "./figures";
import { conflictTable } from "./overview";
import type { View } from "./view";

const MOST_KERNELS = 6;
const MOST_CONFLICTS = 8;

interface Move {
  before: BufferSummary;
  after: BufferSummary;
}

function movesOf(run: Run, base: Run): Move[] {
  return [...run.buffers.values()]
    .map((after) => ({ before: base.buffers.get(after.name) ?? after, after }))
    .filter(
      ({ before, after }) => before.address !== after.address || keyOf(before) !== keyOf(after),
    );
}

function moveTable(run: Run, moves: Move[], focus: Focus): HTMLElement {
  const place = (title: string, side: keyof Move) => ({
    title,
    value: (move: Move) => keyOf(move[side]) + hex(move[side].address),
    cell: ({ [side]: buffer }: Move) =>
      probe(`${keyOf(buffer)} bank ${buffer.banks[0]}, ${hex(buffer.address)}`, {
        tile: keyOf(buffer),
      }),
  });
  const table = new Table<Move>("Moves", [
    {
      title: "Buffer",
      value: ({ after }) => after.name,
      cell: ({ after }) => nameLink(run, after.name),
    },
    place("From", "before"),
    place("To", "after"),
  ]);
  return h(
    "div",
    { class: "moves" },
    table.show(moves, ({ after }) => focus.buffers.includes(after.name)),
  );
}

/** The selected tile or that of the costliest conflict, and those that its buffers went to. */
function tilesToShow(runs: Run[], state: State, focus: Focus): string[] {
  const worst = runs.flatMap((run) => run.conflicts)[0];
  const chosen = runs.some((run) => run.tiles.has(state.tile)) ? state.tile : focus.memory;
  const first = chosen ?? (worst ? keyOf(worst) : runs[0].sortedTiles()[0]?.key);
  const names = runs.flatMap((run) => run.tiles.get(first)?.buffers ?? []).map(({ name }) => name);
  const others = runs.flatMap((run) => names.flatMap((name) => run.buffers.get(name) ?? []));
  return first ? [...new Set([first, ...others.map(keyOf)])] : [];
}

function kernelChart(run: Run, names: string[], longest: number): HTMLElement {
  const item = (name: string) => {
    const kernel = run.kernels.get(name);
    return (
      kernel &&
      h(
        "li",
        {},
        h("span", {}, nameLink(run, name), kernel.assumed && " (assumed)"),
        stateBar(kernel.cycles, longest),
        kernel.assumed ? "unknown" : `${decimal(kernel.cycles_per_call)} a call`,
      )
    );
  };
  const note = `${names.length} of ${whole(run.kernels.size)} kernels, by their memory stalls; Overview has all.`;
  return h(
    "div",
    {},
    h("ol", { class: "chart" }, names.map(item)),
    names.length < run.kernels.size && h("small", {}, note),
  );
}

function conflictsOf(run: Run): Child {
  if (run.data.totals.cycles.memory === 0) return "No bank conflict stalls a core.";
  const table = conflictTable(run, true);
  table.most = MOST_CONFLICTS;
  return table.show(run.conflicts);
}

/** Runs side by side, each against the first that finished. */
export function compare(variants: (Run | { name: string; fault: string })[]): View {
  const element = h("div", { class: "sheet wide" });
  const runs = variants.filter((variant): variant is Run => "data" in variant);
  const base = runs.find((run) => run.summary.status === "finished") ?? runs[0];
  const longest = Math.max(...runs.map((run) => run.summary.cycles));
  const column = (run: Run, focus: Focus, kernels: string[], tiles: string[]): Child => {
    const moves = movesOf(run, base);
    const hasMoved = (buffer: BufferSummary) => moves.some(({ after }) => after === buffer);
    const note =
      run === base
        ? "The others are held against this one."
        : `${counted(moves.length, "buffer")} moved (➜)`;
    return [
      h(
        "header",
        {},
        h("h2", {}, run.data.name),
        run.data.fault && notice(run.data.fault),
        h("span", { class: "muted" }, note),
      ),
      figureTable(run.data.figures ?? []),
      kernelChart(run, kernels, longest),
      h(
        "div",
        {},
        tiles.map((key) => bankMap(run, run.tileOf(key), focus, { hasMoved })),
      ),
      h(
        "div",
        {},
        conflictsOf(run),
        moves.length > 0 && [h("h3", {}, "Moves"), moveTable(run, moves, focus)],
      ),
    ];
  };
  return {
    element,
    update(state, focus) {
      const tiles = base ? tilesToShow(runs, state, focus) : [];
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
