import type { ProgramLine } from "../data";
import type { Focus } from "../model/focus";
import type { Run } from "../model/run";
import { store } from "../state";
import { choice, notice, probe, toolbar } from "../ui/controls";
import { h, redraw } from "../ui/dom";
import { counted, decimal, percent, whole } from "../ui/format";
import type { View } from "./view";

const MOST_LINES = 3000;
const COLUMNS = ["PC", "Bundle", "Memory stalls", "Other stalls", "", "Written at"];

function kernelFor(run: Run, focus: Focus): string {
  const ofBuffer = run.conflicts.find((one) => one.buffers.some((b) => focus.buffers.includes(b)));
  const ofTile = run.tiles.get(focus.tile ?? "")?.kernels[0];
  const worst = run.conflicts[0]?.kernel ?? run.data.kernels[0].name;
  return focus.kernel ?? ofBuffer?.kernel ?? ofTile ?? worst;
}

/** A kernel's bundles, each with the cycles that it stalled over the whole run. */
export function program(run: Run): View {
  const element = h("div", { class: "sheet" });
  const { kernels, functions } = run.data;
  const { records } = run;
  return {
    element,
    update(_, focus) {
      const name = kernelFor(run, focus);
      const number = kernels.findIndex((kernel) => kernel.name === name);
      const { memoryStalls, waits, waitKinds, function: body } = kernels[number];
      const summary = run.kernels.get(name);
      const sum = (stalls: Record<string, number>) =>
        Object.values(stalls).reduce((a, b) => a + b, 0);
      const all = sum(memoryStalls) + sum(waits);
      const firstStalls = new Map<number | undefined, string>();
      const lane = records.shapes.find((shape) => shape.kernel === number)?.lane ?? -1;
      for (const index of records.byLane[lane] ?? []) {
        const { kernel, pc } = records.shapeOf(index);
        if (kernel === number && !firstStalls.has(pc)) firstStalls.set(pc, records.name(index));
      }
      const row = ({ instruction, depth, text, where, pc }: ProgramLine) => {
        const stalls = [memoryStalls[instruction] ?? 0, waits[instruction] ?? 0];
        const stall = pc === undefined ? undefined : firstStalls.get(pc);
        const kinds = waitKinds[instruction] ?? [];
        const share = (kind: string, cycles: number) =>
          h("i", { class: kind, style: `width:${percent(cycles, all)}%` });
        return h(
          "tr",
          { class: pc !== undefined && pc === focus.shape?.pc && "selected" },
          h("td", { class: "figure" }, stall ? probe(String(pc), { stall }) : pc),
          h("td", {}, h("code", { style: `margin-left:${2 * depth}ch` }, text)),
          h("td", { class: "figure" }, stalls[0] > 0 && whole(stalls[0])),
          h(
            "td",
            { class: "figure" },
            stalls[1] > 0 && `${whole(stalls[1])} ${kinds.join(" or ")}`,
          ),
          h(
            "td",
            {},
            stalls.some(Boolean) &&
              h("span", { class: "bar" }, share("memory", stalls[0]), share(kinds[0], stalls[1])),
          ),
          h("td", { class: "muted", title: where }, where.split("/").pop()),
        );
      };
      const { lines } = functions[body];
      const shown = lines.filter(
        ({ instruction }, at) => at < MOST_LINES || memoryStalls[instruction] || waits[instruction],
      );
      const options = kernels.map((kernel): [string, string] => [kernel.name, kernel.name]);
      redraw(
        element,
        toolbar(
          choice("Kernel", options, name, (kernel) => store.select({ kernel })),
          summary &&
            `${summary.function}: ${counted(summary.calls, "call")}` +
              (run.data.check ? "" : ` of ${decimal(summary.cycles_per_call)} cycles`) +
              (summary.event_cycles ? `, ${decimal(summary.event_cycles)} between the events` : ""),
        ),
        summary?.assumed && notice("This program is assumed, since the kernel came with none."),
        (summary?.certainty ?? "exact") !== "exact" &&
          notice("This code depends on something that is not known, so its figures are estimates."),
        summary?.unknown_banks &&
          notice("Accesses whose bank is unknown are left out of the stalls."),
        shown.length < lines.length && notice(`After line ${MOST_LINES}, only those that stall.`),
        h(
          "table",
          { "aria-label": "Program" },
          h(
            "thead",
            {},
            h(
              "tr",
              {},
              COLUMNS.map((title) => h("th", {}, title)),
            ),
          ),
          h("tbody", {}, shown.map(row)),
        ),
        h(
          "p",
          { class: "muted" },
          "Stall cycles are sums over all calls. The wrapper's waits " +
            "for locks belong to no bundle.",
        ),
      );
      element.querySelector(".selected")?.scrollIntoView({ block: "nearest" });
    },
  };
}
