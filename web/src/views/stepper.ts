import type { Access } from "../model/excerpt";
import type { Run } from "../model/run";
import { button, notice, probe, toolbar, windowFor } from "../ui/controls";
import { classes, h, redraw, type Child } from "../ui/dom";
import { hex, whole } from "../ui/format";
import { Spotlight } from "./spotlight";
import type { View } from "./view";

// Ports are numbered as in models/tile/reach.cpp.
const PORTS = 256;
const CORE_UNITS = ["load A", "load B", "load C", "store"];
const CORES = ["own core", "south core", "side core", "north core"];
const FIRST_DMA_PORT = CORES.length * CORE_UNITS.length;
const PORTS_OF_A_DMA = 64;
const DMAS = ["", "west neighbour's ", "east neighbour's "];
const MILLISECONDS_A_CYCLE = 900;
const CYCLES_IN_STRIP = 48;

const ORDER_OF_TURNS =
  `The order of turns: ${CORES.join(", ")}, each with its ${CORE_UNITS.join(", ")}; then the DMA ` +
  "channels S2MM0, MM2S0, S2MM1, MM2S1 and so on; then from the start again. Each physical bank " +
  "serves the first that asks after the one that it served last.";

function portName(port: number): string {
  if (port === PORTS - 1) return "nobody";
  const channel = (port - FIRST_DMA_PORT) % PORTS_OF_A_DMA;
  const dma = DMAS[Math.floor((port - FIRST_DMA_PORT) / PORTS_OF_A_DMA)];
  if (channel >= 0) return `${dma}${channel % 2 ? "MM2S" : "S2MM"}${Math.floor(channel / 2)}`;
  return `${CORES[Math.floor(port / CORE_UNITS.length)]}, ${CORE_UNITS[port % CORE_UNITS.length]}`;
}

/** The requests for one physical bank, in the order in which its arbiter looks at them. */
class Contest {
  readonly queue: Access[];
  readonly servedLast: number = PORTS - 1;

  constructor(
    accesses: Access[],
    readonly bank: number,
  ) {
    this.queue = accesses.filter(({ asked }) => (asked >> bank) & 1);
    const [any] = this.queue;
    if (any) this.servedLast = any.asked % (1 << bank) === 0 ? any.servedLow : any.servedHigh;
    const place = ({ port }: Access) => (port - this.servedLast - 1 + PORTS) % PORTS;
    this.queue.sort((a, b) => place(a) - place(b));
  }

  lost(access: Access): boolean {
    return ((access.refused >> this.bank) & 1) === 1;
  }

  /** Why the winner won; empty if it had no rival. */
  verdict(): string {
    const winner = this.queue.find((access) => !this.lost(access));
    if (!winner || this.queue.length < 2) return "";
    const turn =
      this.servedLast === PORTS - 1
        ? "nobody has been served yet, and it stands first in the order of turns"
        : `it is the next in the order of turns after “${portName(this.servedLast)}”, which was served last`;
    const reason =
      winner === this.queue[0]
        ? turn
        : `with this arbitration, ${winner.kernel < 0 ? "a DMA that has waited" : "a core"} goes first`;
    const losers = this.queue
      .filter((access) => this.lost(access))
      .map(({ port }) => portName(port));
    return `“${portName(winner.port)}” wins against “${losers.join("” and “")}”: ${reason}.`;
  }
}

function arbiterCard(run: Run, contest: Contest): HTMLElement {
  const request = (access: Access) => {
    const { name, buffer } = run.regions[access.region];
    return h(
      "li",
      { class: contest.lost(access) ? "lost" : "won" },
      h("b", {}, contest.lost(access) ? "✕ waits" : "✓ served"),
      h("span", {}, run.requester(access.lane, access.kernel)),
      h("small", {}, portName(access.port)),
      probe(name, { buffer }, { cycle: String(access.cycle) }),
      h("code", {}, hex(access.address)),
    );
  };
  const { queue, bank, servedLast } = contest;
  return h(
    "div",
    { class: classes({ arbiter: true, contested: queue.length > 1 }), role: "group" },
    h("h4", {}, `Physical ${bank}`),
    h("small", {}, queue.length ? `last served: ${portName(servedLast)}` : "idle"),
    h("ol", {}, queue.map(request)),
  );
}

function arbiters(run: Run, spotlight: Spotlight): Child {
  const { banks, interleave } = run.memoryOf(spotlight.memory);
  const accesses = spotlight.accesses(spotlight.cycle, spotlight.cycle + 1);
  const contests = [...Array(banks).keys()].map((bank) => new Contest(accesses, bank));
  const logical = [...Array(banks / interleave).keys()].map((bank) => {
    const pair = contests.slice(bank * interleave, (bank + 1) * interleave);
    const cards = pair.map((contest) => arbiterCard(run, contest));
    return h("section", {}, h("h3", {}, `Bank ${bank}`), h("div", {}, cards));
  });
  const verdicts = contests
    .filter((contest) => contest.verdict())
    .map((contest) => h("li", {}, h("b", {}, `Physical ${contest.bank}: `), contest.verdict()));
  const calm = accesses.length ? "Every request is served." : "Nobody asks for a bank.";
  return [
    h("div", { class: "arbiters" }, logical),
    h("ul", { "aria-live": "polite" }, verdicts.length ? verdicts : h("li", {}, calm)),
    h("p", { class: "muted" }, ORDER_OF_TURNS),
  ];
}

/** The cycles around the present one, to jump to. */
function strip(spotlight: Spotlight, cycles: number): HTMLElement {
  const first = spotlight.cycle - (spotlight.cycle % CYCLES_IN_STRIP);
  const length = Math.min(CYCLES_IN_STRIP, cycles - first);
  const cells = Array.from({ length }, (_, step) => {
    const accesses = spotlight.accesses(first + step, first + step + 1);
    const memory = accesses.some(({ refused }) => refused);
    const now = first + step === spotlight.cycle;
    const style = classes({ memory, executing: accesses.length && !memory, now });
    const onclick = () => spotlight.goTo(first + step);
    return h("i", { class: style, title: `cycle ${first + step}`, onclick }, memory && "✕");
  });
  return h("div", { class: "strip" }, cells);
}

/** Plays one memory's arbiters, cycle by cycle. */
export function stepper(run: Run): View {
  let spotlight: Spotlight;
  let timer: number | undefined;
  let news: Child;
  const step = (cycles: number) => spotlight.goTo(spotlight.cycle + cycles);
  const toConflict = (forwards: boolean) => {
    const { cycle } = spotlight;
    const accesses = forwards
      ? spotlight.accesses(cycle + 1, Infinity)
      : spotlight.accesses(0, cycle);
    const found = (forwards ? accesses : accesses.reverse()).find(({ refused }) => refused)?.cycle;
    const { from = cycle, accessesTo = cycle } = spotlight.excerpt ?? {};
    const isWhole = forwards ? accessesTo >= run.summary.cycles : from === 0;
    news =
      found === undefined &&
      notice(
        isWhole
          ? `This memory has no ${forwards ? "later" : "earlier"} conflict.`
          : [
              `The page has no more of these cycles. For the ${forwards ? "next" : "ones before"}, run again with `,
              windowFor(run, forwards ? accessesTo : from - 984),
            ],
      );
    spotlight.goTo(found ?? cycle);
    news = false;
  };
  const pause = () => {
    clearInterval(timer);
    timer = undefined;
  };
  const tick = () => {
    const hasMore = spotlight.excerpt?.shows(spotlight.cycle + 1, spotlight.memory);
    if (!element.isConnected || !hasMore) pause();
    if (element.isConnected) step(hasMore ? 1 : 0);
  };
  const playOrPause = () => {
    if (timer === undefined) timer = setInterval(tick, MILLISECONDS_A_CYCLE);
    else pause();
    step(0);
  };
  const onkeydown = (key: KeyboardEvent) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[key.key];
    if (!direction || key.altKey || key.target instanceof HTMLSelectElement) return;
    key.preventDefault();
    if (key.shiftKey) toConflict(direction > 0);
    else step(direction);
  };
  const element = h("div", { class: "sheet wide stepper", tabindex: 0, onkeydown });
  return {
    element,
    update(state, focus) {
      spotlight = new Spotlight(run, state, focus);
      redraw(
        element,
        toolbar(spotlight.pickers()),
        toolbar(
          button("« Conflict", () => toConflict(false), "Previous conflict"),
          button("‹", () => step(-1), "Previous cycle"),
          button(timer === undefined ? "Play" : "Pause", playOrPause),
          button("›", () => step(1), "Next cycle"),
          button("Conflict »", () => toConflict(true), "Next conflict"),
          h("strong", { role: "status" }, `Cycle ${whole(spotlight.cycle)}`),
        ),
        news,
        spotlight.excerpt
          ? [strip(spotlight, run.summary.cycles), arbiters(run, spotlight)]
          : spotlight.missing(),
      );
    },
  };
}
