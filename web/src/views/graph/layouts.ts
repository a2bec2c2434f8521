import dagre from "dagre";
import type { GraphEdge, GraphNode, TileKey } from "../../data";
import type { Run } from "../../model/run";

export const LONGEST_LABEL = 24;
/** From this many nodes on, a graph is drawn with less detail. */
export const LARGE = 150;
const LETTER_WIDTH = 7;
const NODE_HEIGHT = 26;

/** `x` and `y` are its centre's. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Layout {
  nodes: Map<number, Box>;
  /** An SVG path for each edge, and a place for its net's name. */
  edges: Map<GraphEdge, { path: string; x: number; y: number }>;
  tiles: Map<TileKey, Box>;
}

function sizeOf(node: GraphNode): { width: number; height: number } {
  const width = Math.max(56, 20 + LETTER_WIDTH * Math.min(node.name.length, LONGEST_LABEL));
  return { width, height: node.kind === "kernel" ? NODE_HEIGHT + 10 : NODE_HEIGHT };
}

/** The nodes that edges join, directly or not. */
function components(shown: Map<number, GraphNode>, edges: GraphEdge[]): Set<number>[] {
  const groups = new Map([...shown.keys()].map((id) => [id, new Set([id])]));
  for (const { from, to } of edges) {
    const [large, small] = [from, to]
      .map((id) => groups.get(id) ?? new Set<number>())
      .sort((a, b) => b.size - a.size);
    for (const id of large === small ? [] : small) groups.set(id, large.add(id));
  }
  return [...new Set(groups.values())];
}

function layOut(shown: Map<number, GraphNode>, ids: Set<number>, edges: GraphEdge[]) {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  // The best ranking takes minutes on a full array.
  const ranker = ids.size > LARGE ? "longest-path" : "network-simplex";
  graph.setGraph({ rankdir: "LR", nodesep: 16, edgesep: 8, ranksep: 44, ranker });
  for (const [id, node] of shown) if (ids.has(id)) graph.setNode(String(id), sizeOf(node));
  edges.forEach(({ from, to, net = "" }, name) => {
    const width = shown.size > LARGE ? 0 : 6 * Math.min(net.length, LONGEST_LABEL);
    const label = { width, height: width && 14, labelpos: "c" };
    graph.setEdge(String(from), String(to), label, String(name));
  });
  dagre.layout(graph);
  return graph;
}

/**
 * From left to right with the data. Parts that nothing joins are set in rows, like words. In a
 * large graph multicasts join nothing, since they would make one endless column of it.
 */
export function flatLayout(shown: Map<number, GraphNode>, edges: GraphEdge[]): Layout {
  const layout: Layout = { nodes: new Map(), edges: new Map(), tiles: new Map() };
  const branches = new Map<number | undefined, number>();
  for (const { flow } of edges) branches.set(flow, (branches.get(flow) ?? 0) + 1);
  const joining = edges.filter(
    ({ flow }) => shown.size <= LARGE || flow === undefined || branches.get(flow) === 1,
  );
  const parts = components(shown, joining).map((ids) => {
    const own = joining.filter(({ from }) => ids.has(from));
    const graph = layOut(shown, ids, own);
    const { width = 0, height = 0 } = graph.graph();
    return { ids, own, graph, width: width + 40, height: height + 24 };
  });
  const area = parts.reduce((sum, { width, height }) => sum + width * height, 0);
  let [left, top, bottom] = [0, 0, 0];
  for (const { ids, own, graph, width, height } of parts) {
    if (left > 0 && left + width > Math.sqrt(3 * area)) [left, top] = [0, bottom];
    for (const id of ids) {
      const box = graph.node(String(id));
      layout.nodes.set(id, { ...box, x: box.x + left, y: box.y + top });
    }
    own.forEach((edge, name) => {
      const { points } = graph.edge({ v: String(edge.from), w: String(edge.to), name: `${name}` });
      const moved = points.map(({ x, y }) => [x + left, y + top]);
      const [x, y] = moved[Math.floor(moved.length / 2)];
      layout.edges.set(edge, { path: `M${moved.join("L")}`, x, y: y - 9 });
    });
    left += width;
    bottom = Math.max(bottom, top + height);
  }
  addCurves(
    layout,
    edges.filter((edge) => !layout.edges.has(edge)),
  );
  return layout;
}

/** From the side of one box to the side of another; `bend` keeps parallel edges apart. */
function curve(from: Box, to: Box, bend: number): { path: string; x: number; y: number } {
  const leaves = Math.sign(to.x - from.x) || (to.y > from.y ? 1 : -1);
  const enters = to.x === from.x ? leaves : -leaves;
  const [x1, x2] = [from.x + (leaves * from.width) / 2, to.x + (enters * to.width) / 2];
  const reach = 30 + Math.min(Math.abs(to.y - from.y) / 6, 30);
  const [c1, c2] = [x1 + leaves * reach, x2 + enters * reach];
  const path = `M${x1},${from.y}C${c1},${from.y + bend} ${c2},${to.y + bend} ${x2},${to.y}`;
  return { path, x: (x1 + 3 * c1 + 3 * c2 + x2) / 8, y: (from.y + to.y) / 2 + 0.75 * bend - 9 };
}

function addCurves(layout: Layout, edges: GraphEdge[]): void {
  const parallels = new Map<string, number>();
  for (const edge of edges) {
    const [from, to] = [layout.nodes.get(edge.from), layout.nodes.get(edge.to)];
    const before = parallels.get(`${edge.from} ${edge.to}`) ?? 0;
    parallels.set(`${edge.from} ${edge.to}`, before + 1);
    if (from && to) layout.edges.set(edge, curve(from, to, 30 * before));
  }
}

/** A box for each tile, where it lies in the array, with the ios below. */
export function tileLayout(run: Run, shown: Map<number, GraphNode>, edges: GraphEdge[]): Layout {
  const layout: Layout = { nodes: new Map(), edges: new Map(), tiles: new Map() };
  const cells = new Map<string, { column: number; level: number; ids: number[] }>();
  const stage = (id: number) => {
    if (shown.get(id)?.kind === "kernel") return 1;
    return edges.some(({ from, to }) => to === id && shown.get(from)?.kind === "kernel") ? 2 : 0;
  };
  for (const [id, node] of shown) {
    const column = node.tile ? 0 : (run.summary.io[node.name].column ?? 0);
    const place = run.tiles.get(node.tile ?? "") ?? { column, level: 0 };
    const key = node.tile ?? `Shim ${column}`;
    cells.set(key, { ...place, ids: [...(cells.get(key)?.ids ?? []), id] });
  }
  const all = [...cells.values()];
  const sizes = new Map([...shown].map(([id, node]) => [id, sizeOf(node)]));
  const width = 56 + Math.max(...[...sizes.values()].map((size) => size.width));
  const heightOf = (ids: number[]) => 30 + (NODE_HEIGHT + 14) * ids.length;
  const columns = [...new Set(all.map(({ column }) => column))].sort((a, b) => a - b);
  let top = 0;
  for (const level of [...new Set(all.map((cell) => cell.level))].sort((a, b) => b - a)) {
    const row = [...cells].filter(([, cell]) => cell.level === level);
    const height = Math.max(...row.map(([, { ids }]) => heightOf(ids)));
    for (const [key, { column, ids }] of row) {
      const x = columns.indexOf(column) * (width + 70);
      layout.tiles.set(key, { x, y: top + height / 2, width, height });
      ids
        .sort((a, b) => stage(a) - stage(b))
        .forEach((id, place) => {
          const y = top + 44 + place * (NODE_HEIGHT + 14);
          layout.nodes.set(id, { x, y, width: 0, height: 0, ...sizes.get(id) });
        });
    }
    top += height + 24;
  }
  addCurves(layout, edges);
  return layout;
}
