import { banksIn, between, type Access } from "../model/excerpt";
import type { Focus } from "../model/focus";
import type { Run } from "../model/run";
import { button, nameLink, probe, toolbar } from "../ui/controls";
import { classes, h, redraw, separated, type Child } from "../ui/dom";
import { hex, whole } from "../ui/format";
import { Spotlight } from "./spotlight";
import { activityName } from "./trace/lanes";
import type { View } from "./view";

const CYCLES_BEFORE = 8;
const CYCLES_AFTER = 16;
const COLUMNS = ["Cycle", "Time (ps)", "Event", "By", "PC", "Address", "Buffer", "Banks", "Result"];

interface EventRow {
  /** From `Event` on. */
  cells: Child[];
  isConflict?: boolean;
}

function bufferLink(run: Run, access: Access): HTMLElement {
  const { name, buffer } = run.regions[access.region];
  return probe(name, { buffer });
}

function requestRow(run: Run, access: Access): EventRow {
  const { asked, refused } = access;
  const result = refused === 0 ? "granted" : `refused at ${banksIn(refused).join(", ")}`;
  return {
    cells: [
      access.writes ? "DM_WRITE_REQ" : "DM_READ_REQ",
      nameLink(run, run.requester(access.lane, access.kernel)),
      access.kernel >= 0 && access.pc,
      h("code", {}, hex(access.address)),
      bufferLink(run, access),
      banksIn(asked).join(", "),
      refused === 0 ? result : h("b", {}, result),
    ],
  };
}

function conflictRows(run: Run, accesses: Access[]): EventRow[] {
  const contested = accesses.reduce((banks, { refused }) => banks | refused, 0);
  return banksIn(contested).map((bank) => {
    const rivals = accesses.filter(({ asked }) => (asked >> bank) & 1);
    const side = (lost: number) =>
      rivals
        .filter(({ refused }) => ((refused >> bank) & 1) === lost)
        .map((access) => bufferLink(run, access));
    const result = ["won by ", side(0), " against ", separated(side(1))];
    return { cells: [`DM_BANK_CONFLICT_${bank}`, "", "", "", "", bank, result], isConflict: true };
  });
}

function eventRows(run: Run, spotlight: Spotlight, focus: Focus): HTMLElement[] {
  const [from, to] = [spotlight.cycle - CYCLES_BEFORE, spotlight.cycle + CYCLES_AFTER];
  const accesses = spotlight.accesses(from, to);
  const lanes = new Set([focus.shape?.lane, ...accesses.map(({ lane }) => lane)]);
  const changes = between(spotlight.excerpt?.changes ?? [], from, to).filter(
    ({ lane }) => lanes.has(lane) || run.lanes[lane].tile === spotlight.memory,
  );
  return Array.from({ length: to - from }, (_, step) => from + step).flatMap((cycle) => {
    const together = between(accesses, cycle, cycle + 1);
    const rows: EventRow[] = [
      ...together.map((access) => requestRow(run, access)),
      ...conflictRows(run, together),
      ...between(changes, cycle, cycle + 1).map(({ lane, state, kernel }) => ({
        cells: [
          activityName(kernel >= 0, state)
            .toUpperCase()
            .replaceAll(" ", "_"),
          nameLink(run, run.requester(lane, kernel)),
          ...["", "", "", "", ""],
        ],
      })),
    ];
    const selected = cycle === spotlight.cycle;
    if (selected && rows.length === 0) rows.push({ cells: ["nothing", "", "", "", "", "", ""] });
    return rows.map(({ cells, isConflict }, index) => {
      const time = index === 0 ? [whole(cycle), whole(run.picoseconds(cycle))] : ["", ""];
      return h(
        "tr",
        { class: classes({ selected, conflict: isConflict, opens: index === 0 }) },
        [...time, ...cells].map((cell) => h("td", {}, cell)),
      );
    });
  });
}

/** Vitis Analyzer's Events view: the cycles around a stall, request by request. */
export function events(run: Run): View {
  const controls = h("div");
  const body = h("div", { class: "scrolls" });
  return {
    element: h("div", { class: "pane" }, controls, body),
    update(state, focus) {
      const spotlight = new Spotlight(run, state, focus);
      redraw(
        controls,
        toolbar(
          spotlight.pickers(),
          button("Earlier", () => spotlight.goTo(spotlight.cycle - CYCLES_BEFORE)),
          button("Later", () => spotlight.goTo(spotlight.cycle + CYCLES_BEFORE)),
          h("span", { class: "muted" }, "Banks are physical ones."),
        ),
      );
      if (!spotlight.excerpt) return redraw(body, spotlight.missing());
      const head = h(
        "thead",
        {},
        h(
          "tr",
          {},
          COLUMNS.map((title) => h("th", {}, title)),
        ),
      );
      const rows = h("tbody", {}, eventRows(run, spotlight, focus));
      redraw(body, h("table", { class: "events", "aria-label": "Events" }, head, rows));
      const selected = rows.querySelector<HTMLElement>(".selected");
      body.scrollTop = (selected?.offsetTop ?? 0) - body.clientHeight / 3;
    },
  };
}
