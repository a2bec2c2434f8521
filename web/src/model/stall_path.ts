import type { GraphEdge } from "../data";
import type { Focus } from "./focus";
import type { Run } from "./run";

export interface StallPath {
  nodes: Set<number>;
  edges: Set<GraphEdge>;
}

/** The shortest way between two nodes, with or against the data, that passes no kernel. */
function wayBetween(
  run: Run,
  from: number,
  to: number,
  mayStartWith: (edge: GraphEdge) => boolean,
): GraphEdge[] {
  const { nodes, edges } = run.data.graph ?? { nodes: [], edges: [] };
  for (const [near, far] of [
    ["from", "to"],
    ["to", "from"],
  ] as const) {
    const ways = new Map<number, GraphEdge[]>([[from, []]]);
    for (const [node, way] of ways) {
      if (node === to) return way;
      if (node !== from && nodes[node].kind === "kernel") continue;
      for (const edge of edges) {
        if (edge[near] !== node || ways.has(edge[far])) continue;
        if (node !== from || mayStartWith(edge)) ways.set(edge[far], [...way, edge]);
      }
    }
  }
  return [];
}

/**
 * What the Graph view shows in red: from the stalled kernel to the full destination or the empty
 * source, and on a multicast also the branch that holds it up. For a memory stall, its buffers.
 */
export function stallPath(run: Run, { shape }: Focus): StallPath {
  const path: StallPath = { nodes: new Set(), edges: new Set() };
  if (!shape) return path;
  const buffers = shape.regions.map((region) => run.regions[region].node);
  const starts = (edge: GraphEdge) =>
    shape.flow === undefined
      ? [edge.from, edge.to].some((node) => buffers.includes(node))
      : edge.flow === shape.flow;
  const ways = [
    ...[shape.farNode, ...buffers].map((node) => wayBetween(run, shape.node, node, starts)),
    wayBetween(run, shape.farNode, shape.heldBy, () => true),
  ];
  for (const node of [shape.node, ...buffers]) path.nodes.add(node);
  for (const edge of ways.flat()) {
    path.edges.add(edge);
    path.nodes.add(edge.from).add(edge.to);
  }
  return path;
}
