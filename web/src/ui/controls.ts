import { STATES, type Conflict, type CoreState, type TileKey } from "../data";
import { buffersNamed } from "../model/focus";
import { keyOf, tileName, type Run } from "../model/run";
import { fragmentOf, store, type Selection, type State } from "../state";
import { h, separated, type Child } from "./dom";
import { percent, whole } from "./format";

/** A link that cross-probes: it selects something, and the views follow. */
export function probe(text: Child, selection: Selection, more: Partial<State> = {}): HTMLElement {
  const href = fragmentOf({ ...store.state, ...store.selecting(selection), ...more });
  const onclick = (event: MouseEvent) => {
    event.stopPropagation();
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    store.follow(selection, more);
  };
  return h("a", { href, onclick }, text);
}

export function tileLink(tile: TileKey): HTMLElement {
  return probe(tileName(tile), { tile });
}

/** A link, if the name is that of a kernel, a buffer or a net. */
export function nameLink(run: Run, name: string): Child {
  if (run.kernels.has(name)) return probe(name, { kernel: name });
  if (buffersNamed(run, name).length) return probe(name, { buffer: name });
  return run.data.routes.some(({ net }) => net === name) ? probe(name, { net: name }) : name;
}

export function nameLinks(run: Run, names: string[]): Child {
  return separated(names.map((name) => nameLink(run, name)));
}

/** The accesses that met. A static or the stack leads to the system memory that holds it. */
export function partyLinks({ parties, buffers }: Conflict): Child {
  const system = buffers.find((name) => !parties.includes(name)) ?? buffers[0];
  return separated(
    parties.map((name) => probe(name, { buffer: buffers.includes(name) ? name : system })),
  );
}

export function button(text: string, onclick: () => void, label?: string): HTMLButtonElement {
  return h("button", { type: "button", onclick, title: label, "aria-label": label }, text);
}

/** `options` are pairs of a value and its text. */
export function choice(
  label: string,
  options: [string, string][],
  value: string,
  onChoice: (value: string) => void,
): HTMLElement {
  const onchange = (event: Event) => onChoice((event.currentTarget as HTMLSelectElement).value);
  const select = h(
    "select",
    { "aria-label": label, onchange },
    options.map(([key, text]) => h("option", { value: key, selected: key === value }, text)),
  );
  return h("label", {}, label, select);
}

export function toolbar(...children: Child[]): HTMLElement {
  return h("div", { class: "toolbar" }, children);
}

export function notice(...children: Child[]): HTMLElement {
  return h("p", { class: "notice", role: "note" }, children);
}

/** The option that would bring the cycles around `cycle` into the page. */
export function windowFor(run: Run, cycle: number): HTMLElement {
  const from = Math.max(0, Math.floor(cycle) - 16);
  return h("code", {}, `--window ${from}:${Math.min(from + 1000, run.summary.cycles)}`);
}

export function legend(items: readonly string[] = STATES.slice(0, -1)): HTMLElement {
  const key = (item: string) => h("span", {}, h("i", { class: `swatch ${item}` }), item);
  return h("span", { class: "legend" }, items.map(key));
}

/** How a core's cycles divide among its states, on a scale of `all` cycles. */
export function stateBar(cycles: Record<CoreState, number>, all: number): HTMLElement {
  const parts = STATES.filter((state) => cycles[state] > 0 && state !== "done");
  const title = parts.map((state) => `${state} ${whole(cycles[state])}`).join(", ");
  const part = (state: CoreState) =>
    h("i", { class: state, style: `width:${percent(cycles[state], all)}%` });
  return h("span", { class: "bar", role: "img", title, "aria-label": title }, parts.map(part));
}

export function rivalsOf(conflict: Conflict): string {
  const rival = { self: "itself", dma: "a DMA", core: conflict.rival }[conflict.against];
  return `${conflict.kernel ?? "a DMA"} against ${rival}`;
}

/** Selects the first cycle of a conflict, in its memory. */
export function conflictSelection(conflict: Conflict): Selection {
  return { tile: keyOf(conflict), cycle: String(conflict.first_cycle) };
}

export interface MenuItem {
  text: string;
  act: () => void;
}

export function openMenu(event: MouseEvent, items: MenuItem[]): void {
  event.preventDefault();
  const left = Math.min(event.clientX, innerWidth - 180);
  const top = Math.min(event.clientY, innerHeight - 34 * items.length - 12);
  const menu = h("dialog", { class: "menu", role: "menu", style: `left:${left}px;top:${top}px` });
  for (const { text, act } of items) {
    const onclick = () => {
      menu.close();
      act();
    };
    menu.append(h("button", { role: "menuitem", onclick }, text));
  }
  menu.addEventListener("click", () => menu.close());
  menu.addEventListener("close", () => menu.remove());
  document.body.append(menu);
  menu.showModal();
}
