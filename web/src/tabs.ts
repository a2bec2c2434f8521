import type { PageData } from "./data";
import type { Session } from "./live/session";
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
  /** None for those that belong to no one run, and for the stall table. */
  make?: (run: Run) => View;
  /** The stall table lies below it, as in Vitis Analyzer. */
  hasStalls?: boolean;
  needsRecords?: boolean;
  /** It shows the state of the server, and not of one run. */
  isLive?: boolean;
}

/** The views that have something to show of this run. */
export function tabsOf(command: PageData["command"], run?: Run, session?: Session): Tab[] {
  const onTry = session && ((advice: number) => session.tryAdvice(advice));
  const isRun = command === "run";
  const isSimulated = run && command !== "check";
  const hasKernels = run && run.kernels.size > 0;
  const hasTiles = run && run.tiles.size > 0;
  const tabs: [unknown, Tab][] = [
    [session?.course, { id: "lesson", title: "Lesson", isLive: true }],
    [session, { id: "edit", title: "Edit", isLive: true }],
    [command === "compare", { id: "compare", title: "Side by Side" }],
    [command === "check", { id: "banks", title: "Banks", make: banks }],
    [isSimulated, { id: "overview", title: "Overview", make: (of) => overview(of, onTry) }],
    [isSimulated && hasKernels, { id: "metrics", title: "Performance Metrics", make: metrics }],
    [isRun && hasTiles, { id: "stalls", title: "Stalls", hasStalls: true, needsRecords: true }],
    [
      isRun && hasTiles,
      {
        id: "trace",
        title: "Trace",
        make: (of) => new TraceView(of),
        hasStalls: true,
        needsRecords: true,
      },
    ],
    [
      isRun && hasTiles,
      { id: "events", title: "Events", make: events, hasStalls: true, needsRecords: true },
    ],
    [
      hasTiles && run.data.graph,
      { id: "graph", title: "Graph", make: (of) => new GraphView(of), hasStalls: isRun },
    ],
    [hasTiles, { id: "array", title: "Array", make: (of) => new ArrayView(of), hasStalls: isRun }],
    [isRun && run, { id: "ddr", title: "DDR", make: ddr, needsRecords: true }],
    [isRun && hasTiles, { id: "stepper", title: "Stepper", make: stepper, needsRecords: true }],
    [hasKernels, { id: "program", title: "Program", make: program }],
  ];
  return tabs.filter(([applies]) => applies).map(([, tab]) => tab);
}
