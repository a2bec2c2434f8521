import type { PageData } from "./data";
import { focusOf, type Focus } from "./model/focus";
import { Run } from "./model/run";
import { store, type State } from "./state";
import { tabsOf, type Tab } from "./tabs";
import { button, choice, nameLink, nameLinks, tileLink } from "./ui/controls";
import { fill, h, redraw, separated, svg, type Child } from "./ui/dom";
import { counted, whole } from "./ui/format";
import { compare } from "./views/compare";
import { StallsView } from "./views/stalls/stalls";
import type { View } from "./views/view";

function arrowheads(): SVGElement {
  const shape = { viewBox: "0 0 10 10", refX: 9, refY: 5, orient: "auto" };
  const marker = (id: string, size: number) =>
    svg(
      "marker",
      { id, ...shape, markerUnits: "userSpaceOnUse", markerWidth: size, markerHeight: size },
      svg("path", { d: "M0,0L10,5L0,10z" }),
    );
  return svg("svg", { class: "definitions" }, marker("arrow", 8), marker("stalled-arrow", 13));
}

function selectionText(run: Run, state: State, focus: Focus): Child {
  const { record } = focus;
  const parts = [
    record !== undefined &&
      h(
        "b",
        {},
        `${state.stall}: ${counted(run.records.duration[record], "cycle")}` +
          ` from cycle ${whole(run.records.start[record])}`,
      ),
    focus.kernel && nameLink(run, focus.kernel),
    focus.tile && tileLink(focus.tile),
    focus.buffers.length > 0 && nameLinks(run, [...new Set(focus.buffers)]),
    state.net && `net ${state.net}`,
  ].filter(Boolean);
  if (parts.length === 0) {
    return (
      "Select a stall, a tile, a kernel or a buffer, and every view follows. " +
      "Keys: 1 to 0 choose a view, Esc clears the selection."
    );
  }
  return ["Selected: ", separated(parts, " · "), " ", button("Clear", () => store.select({}))];
}

class Page {
  private readonly header = h("header", { class: "top" });
  private readonly main = h("main", { role: "tabpanel" });
  private readonly footer = h("footer", { "aria-label": "Selection" });
  private readonly runs: Run[];
  private readonly views = new Map<string, View>();
  private tabs: Tab[] = [];

  constructor(
    private readonly data: PageData,
    private readonly variants: (Run | { name: string; fault: string })[],
  ) {
    this.runs = variants.filter((variant): variant is Run => variant instanceof Run);
    document.body.className = "report";
    fill(document.body, arrowheads(), this.header, this.main, this.footer);
    const dark = matchMedia("(prefers-color-scheme: dark)");
    dark.onchange = () => this.setTheme(dark.matches);
    document.documentElement.dataset.theme = dark.matches ? "dark" : "light";
    addEventListener("keydown", (key) => this.onKey(key));
    store.watch(() => this.update());
  }

  private setTheme(isDark: boolean): void {
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    this.update();
  }

  private view(key: string, make: () => View): View {
    const view = this.views.get(key) ?? make();
    this.views.set(key, view);
    return view;
  }

  private update(): void {
    const { state } = store;
    const run: Run | undefined = this.runs[Number(state.run)] ?? this.runs[0];
    this.tabs = tabsOf(this.data.command, run);
    const tab = this.tabs.find(({ id }) => id === state.view) ?? this.tabs[0];
    const { make } = tab;
    const shown = [
      tab.id === "compare" && this.view("compare", () => compare(this.variants)),
      make && this.view(`${tab.id} ${this.runs.indexOf(run)}`, () => make(run)),
      tab.hasStalls && this.view("stalls", () => new StallsView(run)),
    ].filter((view): view is View => Boolean(view));
    const elements = shown.map(({ element }) => element);
    // A view that stays must not be put in again: it would lose its place and the keyboard.
    for (const child of [...this.main.children]) {
      if (!elements.includes(child as HTMLElement)) child.remove();
    }
    for (const element of elements.reverse()) if (!element.isConnected) this.main.prepend(element);
    const focus = run ? focusOf(run, state) : { buffers: [] };
    this.drawHeader(tab);
    redraw(this.footer, run && selectionText(run, state, focus));
    for (const view of shown) view.update(state, focus);
  }

  private drawHeader(current: Tab): void {
    const isDark = document.documentElement.dataset.theme === "dark";
    const tab = ({ id, title }: Tab) => {
      const onclick = () => store.set({ view: id });
      return h(
        "button",
        { role: "tab", "aria-selected": String(id === current.id), onclick },
        title,
      );
    };
    const names = this.runs.map((run, index): [string, string] => [String(index), run.data.name]);
    redraw(
      this.header,
      h("h1", {}, h("span", { class: "muted" }, "aiestall "), this.data.title),
      h("nav", { role: "tablist" }, this.tabs.map(tab)),
      names.length > 1 &&
        current.id !== "compare" &&
        choice("Run", names, store.state.run, (run) => store.set({ run })),
      button(isDark ? "Light" : "Dark", () => this.setTheme(!isDark)),
    );
  }

  private onKey(key: KeyboardEvent): void {
    const isTyping = (key.target as Element).closest("input[type=search], select, dialog");
    if (isTyping || key.ctrlKey || key.metaKey || key.altKey) return;
    const tab = /^\d$/.test(key.key) && this.tabs[(Number(key.key) + 9) % 10];
    if (tab) store.set({ view: tab.id });
    else if (key.key === "Escape") store.select({});
  }
}

async function start(): Promise<Page> {
  const data: PageData = JSON.parse(document.getElementById("data")?.textContent ?? "");
  const opened = data.runs.map((run) => ("summary" in run ? Run.open(run) : run));
  return new Page(data, await Promise.all(opened));
}

void start();
