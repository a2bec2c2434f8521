import type { Conflict, Finding, KernelSummary } from "../data";
import { buffersNamed, type Focus } from "../model/focus";
import { keyOf, type Run } from "../model/run";
import * as controls from "../ui/controls";
import { h, redraw, separated, svg, type Child } from "../ui/dom";
import { counted, decimal, duration, shortened, whole } from "../ui/format";
import { Table, type Column } from "../ui/table";
import type { View } from "./view";

const MOST_ROWS = 50;
const MOST_WAITS_DRAWN = 12;

export function card(title: string, figure: Child, note: Child, isBad = false): HTMLElement {
  return h(
    "div",
    { class: isBad ? "card bad" : "card", role: "group", "aria-label": title },
    h("small", {}, title),
    h("strong", {}, figure),
    h("span", {}, note),
  );
}

export function section(title: string, ...children: Child[]): HTMLElement {
  return h("section", { "aria-label": title }, h("h2", {}, title), children);
}

/** What stands in large type above a line of the summary; nothing for one that has no card. */
function figureOf({ summary, data, kernels }: Run, title: string): string | undefined {
  if (title === "Latency") return counted(summary.latency_cycles ?? 0, "cycle");
  if (title === "Range")
    return summary.ddr_address_range?.map((cycles) => whole(Math.round(cycles))).join(" to ");
  if (title !== "Throughput" && title !== "Period") return undefined;
  if (summary.period_is !== "simulated") return "Unknown";
  if (title === "Throughput" && (data.hasFixedWork || kernels.size === 0))
    return `${decimal(summary.mb_per_s)} MB/s`;
  const isSteady = summary.steady_state === "recurs" || summary.steady_state === "settles";
  return isSteady ? `${decimal(summary.iteration_cycles)} cycles` : "No steady state";
}

function headline(run: Run): HTMLElement {
  const { summary, data } = run;
  const time = (cycles: number) => duration(cycles * summary.cycle_ps);
  const ending = { finished: "Finished in", deadlock: "Deadlock after", cycle_limit: "Stopped at" };
  const hangs = summary.status === "deadlock";
  const stalled = data.totals.cycles.memory;
  const cores = [...run.tiles.values()].filter((tile) => tile.kernels.length).length;
  const gain = data.headlines.find(({ title }) => title === "To gain");
  return h(
    "div",
    { class: "cards" },
    card(
      ending[summary.status],
      counted(summary.cycles, "cycle"),
      `${time(summary.cycles)} on ${summary.device} at ${data.device.mhz} MHz`,
      summary.status !== "finished",
    ),
    data.headlines.map(({ title, text }) => {
      const figure = figureOf(run, title);
      return figure !== undefined && card(title, figure, text);
    }),
    !hangs &&
      summary.bottleneck !== "" &&
      card(
        "Bottleneck",
        controls.nameLink(run, summary.bottleneck),
        gain ? `${data.pace}. ${gain.text}` : data.pace,
      ),
    cores > 0 &&
      card(
        "Memory stalls",
        counted(stalled, "cycle"),
        `${decimal(data.totals.percent.memory)} % of the cores' time in this run`,
      ),
  );
}

function chainOfCauses(run: Run): Child {
  const { root_cause, status, bottleneck } = run.summary;
  const causes = run.summary.causes.filter(({ kind }) => kind !== "packet");
  if (status === "deadlock" || run.kernels.size === 0) return false;
  if (causes.length === 0)
    return section("Chain of causes", `No core's largest wait leads to ${bottleneck}.`);
  const isSteady = Object.values(run.data.tileTotals).some((tile) => tile.steadyPercent);
  const steps = causes.map((cause) => [
    h("li", { class: "party" }, controls.nameLink(run, cause.waiter)),
    h(
      "li",
      { class: "wait" },
      h("span", {}, `waits on a ${cause.kind}`),
      h("small", {}, counted(cause.cycles, "cycle")),
    ),
  ]);
  const culprit = controls.nameLink(run, causes[causes.length - 1].waits_for);
  return section(
    "Chain of causes",
    isSteady && h("p", { class: "muted" }, "These shares are of the steady state."),
    h("p", {}, root_cause || "No core waits for much of the run. The largest wait is this one."),
    h("ol", { class: "chain" }, steps, h("li", { class: "party culprit" }, culprit)),
  );
}

function blockedPackets(run: Run): Child {
  const items = run.summary.causes
    .filter(({ kind }) => kind === "packet")
    .map(({ waiter, on, waits_for, cycles }) =>
      h(
        "li",
        {},
        `For ${counted(cycles, "cycle")}, ${waits_for} holds ${on} and blocks ${waiter}.`,
      ),
    );
  return items.length > 0 && section("Blocked packets", h("ul", {}, items));
}

function ringDrawing(run: Run): Child {
  const waits = run.summary.deadlock.filter(({ kind }) => kind !== "behind");
  if (waits.length > MOST_WAITS_DRAWN) return h("p", {}, "It is too long to draw.");
  const names = [...new Set(waits.flatMap((wait) => [wait.waiter, wait.waits_for || "nobody"]))];
  const place = (turns: number, radius: number) => {
    const angle = Math.PI + (2 * Math.PI * turns) / names.length;
    return [300 + 2 * radius * Math.cos(angle), 130 + radius * Math.sin(angle)];
  };
  const arrows = waits.map((wait) => {
    const from = names.indexOf(wait.waiter);
    const ahead = (names.indexOf(wait.waits_for || "nobody") - from + names.length) % names.length;
    const gap = names.length / 22;
    const span = (ahead || names.length) - 2 * gap;
    const points = [...Array(25).keys()].map((step) => place(from + gap + (span * step) / 24, 95));
    const [x, y] = place(from + gap + span / 2, 113);
    return [
      svg("polyline", { class: "edge stalled", points: points.join(" ") }),
      svg(
        "text",
        { x, y, class: `note ${x < 260 ? "leftwards" : x > 340 ? "rightwards" : ""}` },
        `on ${shortened(wait.on, 30)}`,
      ),
    ];
  });
  const boxes = names.map((name, index) => {
    const [x, y] = place(index, 95);
    const box = svg("rect", { x: x - 60, y: y - 15, width: 120, height: 30, rx: 6 });
    return svg("g", { class: "node kernel" }, box, svg("text", { x, y }, shortened(name, 16)));
  });
  return svg("svg", { class: "ring", viewBox: "-80 0 760 260", role: "img" }, arrows, boxes);
}

function ringOfWaits(run: Run): Child {
  const { deadlock, also_blocked } = run.summary;
  if (deadlock.length === 0) return false;
  const isRing = deadlock.some((wait) => wait.kind === "ring");
  const item = (wait: (typeof deadlock)[number]) =>
    h("li", {}, controls.nameLink(run, wait.waiter), wait.reason.slice(wait.waiter.length));
  return section(
    isRing ? "Ring of waits" : "The waits end at something that has finished",
    ringDrawing(run),
    h("ul", {}, deadlock.map(item)),
    also_blocked.length > 0 && h("p", {}, "Held up too: ", controls.nameLinks(run, also_blocked)),
  );
}

/** `onTry` gets the position of a piece that the user wants applied. */
export function advice(run: Run, onTry?: (index: number) => void): Child {
  const items = run.data.advice.map(({ problem, cure, gain, command, inSource, hasEdits }, index) =>
    h(
      "li",
      {},
      `${problem} ${cure} ${gain} `,
      onTry && hasEdits && controls.button("Try it", () => onTry(index)),
      command !== "" && h("pre", {}, command),
      inSource !== "" &&
        h("p", { class: "muted" }, `In ${run.data.tool}: `, h("code", {}, inSource)),
    ),
  );
  return items.length > 0 && section("Advice", h("ol", { class: "advice" }, items));
}

export function findings(run: Run): Child {
  const places = ({ buffers }: Finding) => {
    const placed = buffers
      .flatMap((name) => buffersNamed(run, name))
      .flatMap((name) => run.buffers.get(name) ?? []);
    const tiles = [...new Set(placed.map(keyOf))].map(controls.tileLink);
    return (
      tiles.length > 0 && h("div", {}, separated([...tiles, controls.nameLinks(run, buffers)]))
    );
  };
  const item = (finding: Finding) =>
    h(
      "li",
      {},
      h("b", { class: finding.severity }, `${finding.severity}: `),
      finding.message,
      places(finding),
      h("div", { class: "muted" }, [finding.where, finding.hint].filter(Boolean).join(" · ")),
    );
  const all = run.summary.findings;
  return all.length > 0 && section("Findings", h("ul", {}, all.map(item)));
}

/** In a narrow table, a conflict's memory and whether it is curable are left out. */
export function conflictTable(run: Run, isNarrow = false): Table<Conflict> {
  const events = (conflict: Conflict) =>
    controls.probe("Events", controls.conflictSelection(conflict), { view: "events" });
  const columns: Column<Conflict>[] = [
    { title: "Stall cycles", value: (conflict) => conflict.stall_cycles },
    { title: "Who", value: controls.rivalsOf },
    { title: "Memory", value: keyOf, cell: (conflict) => controls.tileLink(keyOf(conflict)) },
    { title: "Bank", value: (conflict) => conflict.bank },
    { title: "Buffers", cell: (conflict) => controls.partyLinks(conflict) },
    { title: "Curable", value: (conflict) => (conflict.curable ? "yes" : "no") },
    ...(run.excerpts.length ? [{ title: "First seen", cell: events }] : []),
  ];
  const fits = ({ title }: Column<Conflict>) =>
    !isNarrow || !["Memory", "Curable", "First seen"].includes(title);
  const table = new Table(isNarrow ? "Conflicts here" : "Conflicts", columns.filter(fits));
  table.most = MOST_ROWS;
  return table;
}

export function overview(run: Run, onTry?: (index: number) => void): View {
  const element = h("div", { class: "sheet" });
  const { summary } = run;
  const conflicts = conflictTable(run);
  const kernels = new Table<[string, KernelSummary]>("Kernels", [
    {
      title: "Kernel",
      value: ([name]) => name,
      cell: ([name, kernel]) => [
        controls.nameLink(run, name),
        kernel.assumed && " (assumed)",
        (kernel.certainty ?? "exact") !== "exact" && " (estimate)",
      ],
    },
    { title: "Tile", cell: ([, kernel]) => controls.tileLink(keyOf(kernel)) },
    { title: "Calls", value: ([, kernel]) => kernel.calls },
    { title: "Cycles a call", value: ([, kernel]) => kernel.cycles_per_call },
    { title: "Time by state", cell: ([, one]) => controls.stateBar(one.cycles, summary.cycles) },
  ]);
  const ports = new Table<[string, (typeof summary.io)[string]]>("Ports", [
    { title: "Port", value: ([name]) => name },
    { title: "Bytes", value: ([, io]) => io.bytes },
    { title: "MB/s", value: ([, io]) => io.mb_per_s, cell: ([, io]) => decimal(io.mb_per_s) },
  ]);
  kernels.most = ports.most = MOST_ROWS;
  const worst = [...run.kernels].sort(([, a], [, b]) => b.cycles.memory - a.cycles.memory);
  const io = Object.entries(summary.io);
  const update = (focus: Focus) => {
    const isInFocus = (conflict: Conflict) =>
      conflict.buffers.some((name) => focus.buffers.includes(name));
    redraw(
      element,
      headline(run),
      ringOfWaits(run),
      chainOfCauses(run),
      blockedPackets(run),
      advice(run, onTry),
      findings(run),
      summary.conflicts.length > 0 &&
        section("Bank conflicts", conflicts.show(summary.conflicts, isInFocus)),
      worst.length > 0 &&
        section(
          "Kernels",
          controls.legend(),
          kernels.show(worst, ([name]) => name === focus.kernel),
        ),
      io.length > 0 && section("Ports", ports.show(io)),
    );
  };
  return { element, update: (_, focus) => update(focus) };
}
