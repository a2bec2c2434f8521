import type { PageData } from "./data";
import type { Run } from "./model/run";
import { ArrayView } from "./views/array";
import { banks } from "./views/banks";
import { ddr } from "./views/ddr";
import { events } from "./views/events";
import { GraphView } from "./views/graph/graph";
import { metrics } from "./views/metrics";
import { overview } from "./views/overview";
import { program } from "./views/program";
import { stepper } from "./views/stepper";
import { TraceView } from "./views/trace/trace";
import type { View } from "./views/view";

export interface Tab {
  id: string;
  title: string;
  /** None for the stall table and the comparison, which the page itself holds. */
  make?: (run: Run) => View;
  /** The stall table lies below it, as in Vitis Analyzer. */
  hasStalls?: boolean;
}

/** The views that have something to show of this run. */
export function tabsOf(command: PageData["command"], run?: Run): Tab[] {
  const isRun = command === "run";
  const isSimulated = run && command !== "check";
  const hasKernels = run && run.kernels.size > 0;
  const hasTiles = run && run.tiles.size > 0;
  const tabs: [unknown, Tab][] = [
    [command === "compare", { id: "compare", title: "Side by Side" }],
    [command === "check", { id: "banks", title: "Banks", make: banks }],
    [isSimulated, { id: "overview", title: "Overview", make: overview }],
    [isSimulated && hasKernels, { id: "metrics", title: "Performance Metrics", make: metrics }],
    [isRun && hasTiles, { id: "stalls", title: "Stalls", hasStalls: true }],
    [
      isRun && hasTiles,
      { id: "trace", title: "Trace", make: (of) => new TraceView(of), hasStalls: true },
    ],
    [isRun && hasTiles, { id: "events", title: "Events", make: events, hasStalls: true }],
    [
      hasTiles && run.data.graph,
      { id: "graph", title: "Graph", make: (of) => new GraphView(of), hasStalls: isRun },
    ],
    [hasTiles, { id: "array", title: "Array", make: (of) => new ArrayView(of), hasStalls: isRun }],
    [isRun, { id: "ddr", title: "DDR", make: ddr }],
    [isRun && hasTiles, { id: "stepper", title: "Stepper", make: stepper }],
    [hasKernels, { id: "program", title: "Program", make: program }],
  ];
  return tabs.filter(([applies]) => applies).map(([, tab]) => tab);
}
