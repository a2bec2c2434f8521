import { STATES, type TileKey } from "../../data";
import type { Access, Change } from "../../model/excerpt";
import type { Run } from "../../model/run";

const [EXECUTING, MEMORY, LOCK, DONE] = (["executing", "memory", "lock", "done"] as const).map(
  (state) => STATES.indexOf(state),
);
const OF_CORES = ["", "wrapper", "memory stall", "stream stall", "cascade stall", "lock stall"];
const OF_CHANNELS = ["moving", "setting up", "lost bank", "waits for stream", "", "waits for lock"];

export function activityName(isCore: boolean, state: number): string {
  if (state === DONE) return isCore ? "done" : "idle";
  return (isCore ? OF_CORES : OF_CHANNELS)[state] || "executing";
}

export interface Slice {
  start: number;
  end: number;
  state: number;
  label: string;
}

/** A core, a DMA channel or a logical bank. */
export interface TraceLane {
  tile: TileKey;
  name: string;
  subject: string;
  /** Its number among the run's lanes; none for a bank. */
  agent?: number;
  buffers: string[];
  /** The cycles that it has in full. Outside them it has only the stall records. */
  from: number;
  to: number;
  /** In order, and made when first needed. */
  slices: () => Slice[];
}

function once<T>(make: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= make());
}

function bucketed<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const buckets = new Map<Key, Item[]>();
  for (const item of items) {
    const bucket = buckets.get(keyOf(item));
    if (bucket) bucket.push(item);
    else buckets.set(keyOf(item), [item]);
  }
  return buckets;
}

/** `detail`, between the parts of the records that lie before `from` and after `to`. */
function withRecords(run: Run, indices: number[], detail: Slice[], from: number, to: number) {
  const { records } = run;
  const before: Slice[] = [];
  const after: Slice[] = [];
  for (const index of indices) {
    const [start, end] = [records.start[index], records.end(index)];
    if (start >= from && end <= to) continue;
    const state = Math.min(MEMORY + records.shapeOf(index).table, LOCK);
    const label = OF_CORES[state];
    if (start < from) before.push({ start, end: Math.min(end, from), state, label });
    if (end > to) after.push({ start: Math.max(start, to), end, state, label });
  }
  return before.concat(detail, after);
}

function agentSlices(run: Run, changes: Change[], end: number): Slice[] {
  return changes.flatMap(({ cycle, state, kernel }, at) => {
    if (state === DONE) return [];
    const isCall = kernel >= 0 && state === EXECUTING;
    const label = isCall ? run.data.kernels[kernel].name : activityName(kernel >= 0, state);
    return { start: cycle, end: changes[at + 1]?.cycle ?? end, state, label };
  });
}

function bankSlices(run: Run, accesses: Access[]): Slice[] {
  const slices: Slice[] = [];
  for (const [start, together] of bucketed(accesses, ({ cycle }) => cycle)) {
    const label = [...new Set(together.map(({ region }) => run.regions[region].name))].join(" + ");
    const state = together.some(({ refused }) => refused) ? MEMORY : EXECUTING;
    const last = slices[slices.length - 1];
    if (last?.end === start && last.state === state && last.label === label) last.end++;
    else slices.push({ start, end: start + 1, state, label });
  }
  return slices;
}

export function traceLanes(run: Run): TraceLane[] {
  const { records, excerpts, regions } = run;
  const { from, changesTo, accessesTo } = excerpts[0];
  const bankBytes = (tile: TileKey) => {
    const { bytes, banks, interleave } = run.memoryOf(tile);
    return (bytes * interleave) / banks;
  };
  const changes = once(() => bucketed(excerpts[0].changes, ({ lane }) => lane));
  const accesses = once(() => bucketed(excerpts[0].accesses, (one) => regions[one.region].tile));
  const conflicts = once(() => {
    const banks = records.shapes.map(({ table, cells }) => (table === 0 ? cells[6] : ""));
    return bucketed(records.shape.keys(), (index) => banks[records.shape[index]]);
  });
  const agents = bucketed(run.lanes.keys(), (agent) => run.lanes[agent].tile);

  const agentLane = (agent: number): TraceLane => ({
    ...run.lanes[agent],
    agent,
    buffers: [],
    from,
    to: changesTo,
    slices: once(() => {
      const detail = agentSlices(run, changes().get(agent) ?? [], changesTo);
      return withRecords(run, records.byLane[agent], detail, from, changesTo);
    }),
  });
  const bankLane = (tile: TileKey, bank: number, buffers: string[]): TraceLane => ({
    tile,
    name: `bank ${bank}`,
    subject: buffers.join(", "),
    buffers,
    from,
    to: accessesTo,
    slices: once(() => {
      const here = (accesses().get(tile) ?? []).filter(
        ({ address }) => Math.floor(address / bankBytes(tile)) === bank,
      );
      const stalls = conflicts().get(`MG(${tile.slice(1, -1)}):${bank}`) ?? [];
      return withRecords(run, stalls, bankSlices(run, here), from, accessesTo);
    }),
  });
  return run.sortedTiles().flatMap(({ key, buffers }) => {
    const size = bankBytes(key);
    const banks = [...Array(run.memoryOf(key).bytes / size).keys()].flatMap((bank) => {
      const residents = buffers.filter(
        ({ address, bytes }) => address < (bank + 1) * size && address + bytes > bank * size,
      );
      return residents.length
        ? bankLane(
            key,
            bank,
            residents.map(({ name }) => name),
          )
        : [];
    });
    return [...(agents.get(key) ?? []).map(agentLane), ...banks];
  });
}
