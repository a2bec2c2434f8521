import type { Run } from "../model/run";
import { h, redraw } from "../ui/dom";
import { counted } from "../ui/format";
import { bankMap } from "./bank_map";
import { card, conflictTable, findings } from "./overview";
import type { View } from "./view";

/** What `check` found, and the bank map of every tile. */
export function banks(run: Run): View {
  const element = h("div", { class: "sheet wide" });
  const { ok = true, legal = true } = run.data.check ?? {};
  const errors = run.summary.findings.filter(({ severity }) => severity === "error").length;
  const warnings = run.summary.findings.length - errors;
  const conflicts = conflictTable(run);
  const tiles = run.sortedTiles().filter((tile) => tile.buffers.length > 0);
  let shown: string | undefined;
  return {
    element,
    update(_, focus) {
      const hasMoved = focus.memory !== shown;
      shown = focus.memory;
      redraw(
        element,
        h(
          "div",
          { class: "cards" },
          card(
            "Check",
            ok ? "OK" : "Failed",
            [`${counted(errors, "error")}, ${counted(warnings, "warning")}`],
            !ok,
          ),
          card(
            "Placement",
            legal ? "Legal" : "Illegal",
            [legal ? `on ${run.summary.device}` : "only the given addresses are drawn"],
            !legal,
          ),
          legal &&
            card("Predicted memory stalls", counted(run.data.totals.cycles.memory, "cycle"), [
              "of each core against itself",
            ]),
        ),
        findings(run),
        h("h2", {}, "Bank map"),
        h(
          "div",
          { class: "maps" },
          tiles.map((tile) => bankMap(run, tile, focus)),
        ),
        run.conflicts.length > 0 && [
          h("h2", {}, "Predicted conflicts"),
          conflicts.show(run.conflicts),
        ],
      );
      if (hasMoved) element.querySelector(".chosen")?.scrollIntoView({ block: "center" });
    },
  };
}
