import type { BufferSummary } from "../data";
import type { Focus } from "../model/focus";
import { tileName, type Run, type Tile } from "../model/run";
import { store } from "../state";
import { nameLinks, probe } from "../ui/controls";
import { classes, h, type Child } from "../ui/dom";
import { hex, percent, whole } from "../ui/format";

/** A buffer's name fits in its block from this share of a bank on. */
const LABELLED_PERCENT = 7;

export interface BankMapExtras {
  hasMoved?: (buffer: BufferSummary) => boolean;
  /** Makes a block, or the name of a thin one, something that can be moved. */
  adorn?: (element: HTMLElement, buffer: string) => HTMLElement;
  /** Lies over a bank. */
  cover?: (bank: number) => Child;
}

/** A tile's logical banks as columns, with their buffers to scale, from address 0 at the top. */
export function bankMap(
  run: Run,
  tile: Tile,
  focus: Focus,
  { hasMoved, adorn, cover }: BankMapExtras = {},
): HTMLElement {
  const memory = run.memoryOf(tile.key);
  const size = (memory.bytes * memory.interleave) / memory.banks;
  const faulty = run.summary.findings.flatMap((one) =>
    one.severity === "error" ? one.buffers : [],
  );
  const unlabelled = new Map<string, number>();

  const block = (buffer: BufferSummary, bank: number, parties: string[]): Child => {
    const { name, address, bytes } = buffer;
    const top = Math.max(address - bank * size, 0);
    const height = percent(Math.min(address + bytes - bank * size, size) - top, size);
    if (height <= 0) return false;
    if (height < LABELLED_PERCENT) unlabelled.set(name, bank);
    const overlaps = tile.buffers.some(
      (other, at) =>
        at < tile.buffers.indexOf(buffer) &&
        other.address < address + bytes &&
        address < other.address + other.bytes,
    );
    const moved = hasMoved?.(buffer);
    const statics = run.staticsIn(buffer).map((one) => `holds static ${one}`);
    const notes = [moved && "moved", ...statics, buffer.where].filter(Boolean);
    const title = [`${name}: ${whole(bytes)} bytes at ${hex(address)}`, ...notes].join(", ");
    const [selected, party] = [focus.buffers.includes(name), parties.includes(name)];
    const element = h(
      "button",
      {
        class: classes({
          block: true,
          selected,
          party,
          moved,
          overlaps,
          faulty: faulty.includes(name),
        }),
        style: `top:${percent(top, size)}%;height:${height}%`,
        title,
        "aria-label": title,
        onclick: () => store.select({ buffer: name }),
      },
      height >= LABELLED_PERCENT && name,
    );
    return adorn?.(element, name) ?? element;
  };
  const column = (bank: number) => {
    const conflicts = tile.conflicts.filter((one) => one.bank === bank && one.stall_cycles > 0);
    const stalled = conflicts.reduce((sum, one) => sum + one.stall_cycles, 0);
    const parties = conflicts.flatMap(({ buffers }) => buffers);
    return h(
      "div",
      { role: "group", "aria-label": `Bank ${bank}` },
      h("small", {}, h("b", {}, `Bank ${bank} `), hex(bank * size)),
      h(
        "div",
        { class: "bank" },
        tile.buffers.map((buffer) => block(buffer, bank, parties)),
        cover?.(bank),
      ),
      h("small", { class: stalled > 0 && "cost" }, stalled > 0 ? `${whole(stalled)} stalled` : "–"),
      adorn &&
        [...unlabelled]
          .filter(([, home]) => home === bank)
          .map(([name]) => adorn(h("button", { class: "chip", title: name }, name), name)),
    );
  };
  const banks = [...Array(memory.bytes / size).keys()].map(column);
  return h(
    "figure",
    { class: classes({ banks: true, chosen: tile.key === focus.memory }) },
    h(
      "figcaption",
      {},
      h("b", {}, probe(tileName(tile.key), { tile: tile.key })),
      " ",
      nameLinks(run, tile.kernels),
    ),
    h("div", { class: "columns" }, banks),
    !adorn &&
      unlabelled.size > 0 &&
      h("small", {}, "Thin blocks: ", nameLinks(run, [...unlabelled.keys()])),
  );
}
