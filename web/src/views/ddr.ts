import { scaleLinear } from "d3-scale";
import type { DdrPort } from "../data";
import type { Run } from "../model/run";
import { notice } from "../ui/controls";
import { h, svg } from "../ui/dom";
import { decimal, duration, precise, whole } from "../ui/format";
import { Table, type Column } from "../ui/table";
import type { View } from "./view";

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [640, 200, 44, 18, 26];

function chart(points: [number, number][], windowNs: number, peak: number): SVGElement {
  const x = scaleLinear()
    .domain([0, points.length * windowNs])
    .range([LEFT, WIDTH - 24]);
  const y = scaleLinear()
    .domain([0, peak])
    .range([HEIGHT - BOTTOM, TOP]);
  const area = (kind: string, low: (at: number) => number, high: (at: number) => number) => {
    const edge = (level: (at: number) => number) =>
      points.flatMap((_, at) => [at, at + 1].map((end) => `${x(end * windowNs)},${y(level(at))}`));
    return svg("polygon", {
      class: kind,
      points: [...edge(high), ...edge(low).reverse()].join(" "),
    });
  };
  const reads = (at: number) => points[at][0];
  const hover = ([read, write]: [number, number], at: number) =>
    svg(
      "rect",
      {
        class: "hover",
        x: x(at * windowNs),
        width: (WIDTH - LEFT) / points.length,
        height: HEIGHT,
      },
      svg(
        "title",
        {},
        `${duration(at * windowNs * 1000)}: ` +
          `read ${precise(read)} GB/s, write ${precise(write)} GB/s`,
      ),
    );
  return svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" },
    y
      .ticks(4)
      .map((rate) => [
        svg("path", { class: "rule", d: `M${LEFT},${y(rate)}H${WIDTH - 24}` }),
        svg("text", { x: LEFT - 18, y: y(rate), class: "note" }, rate),
      ]),
    x
      .ticks(6)
      .map((time) =>
        svg("text", { x: x(time), y: HEIGHT - 12, class: "note" }, time && duration(time * 1000)),
      ),
    area("read", () => 0, reads),
    area("write", reads, (at) => reads(at) + points[at][1]),
    svg("path", { class: "peak", d: `M${LEFT},${y(peak)}H${WIDTH - 24}` }),
    svg("text", { x: WIDTH - 74, y: TOP - 9, class: "note" }, `peak ${decimal(peak)} GB/s`),
    points.map(hover),
  );
}

/** Each controller's bandwidth over time, as in Vitis AI's DDR profile. */
export function ddr(run: Run): View {
  const { bandwidth = {}, bandwidthWindowNs = 1 } = run.data;
  const figures = Object.entries(bandwidth).map(([name, points]) => {
    const { memory, peak_gb_per_s = 1, ...use } = run.summary.ddr[name];
    const isIdle = use.read_bytes + use.write_bytes === 0;
    const note = isIdle
      ? "idle"
      : `${decimal(use.percent_of_peak)} % of peak, ${decimal(use.row_hit_percent)} % row hits; ` +
        `${whole(use.read_bytes)} bytes read, ${whole(use.write_bytes)} written`;
    return h(
      "figure",
      { "aria-label": name },
      h("figcaption", {}, h("b", {}, name), ` ${memory}: ${note}`),
      chart(points, bandwidthWindowNs, peak_gb_per_s),
    );
  });
  const ports = Object.entries(run.summary.io).filter(
    (port): port is [string, DdrPort] => "limited_by" in port[1],
  );
  const rounded = (title: string, of: (io: DdrPort) => number): Column<[string, DdrPort]> => ({
    title,
    value: ([, io]) => of(io),
    cell: ([, io]) => whole(of(io)),
  });
  const table = new Table<(typeof ports)[number]>("DDR ports", [
    { title: "Port", value: ([name]) => name },
    rounded("MB/s", (io) => io.bandwidth_mb_per_s),
    rounded("Stall (%)", (io) => io.stall_percent),
    rounded("Efficiency (%)", (io) => io.efficiency_percent),
    rounded("Latency (ns)", (io) => io.mean_latency_ns),
    { title: "Limited by", value: ([, io]) => io.limited_by },
  ]);
  const key = (kind: string) => h("span", {}, h("i", { class: `swatch ${kind}` }), kind);
  const content =
    figures.length === 0
      ? notice("This design uses no DDR.")
      : [
          h(
            "p",
            { class: "legend" },
            ["read", "write"].map(key),
            `GB/s, stacked, in windows of ${duration(bandwidthWindowNs * 1000)}`,
          ),
          h("div", { class: "plots" }, figures),
          table.show(ports),
        ];
  return { element: h("div", { class: "sheet wide" }, content), update: () => table.show(ports) };
}
