import type { PageData } from "./data";
import { liveBar } from "./live/bar";
import { EditView } from "./live/edit_view";
import { lessonView } from "./live/lesson";
import { Session } from "./live/session";
import { focusOf, type Focus } from "./model/focus";
import { Run } from "./model/run";
import { store, type State } from "./state";
import { tabsOf, type Tab } from "./tabs";
import { button, choice, nameLink, nameLinks, notice, tileLink } from "./ui/controls";
import { fill, h, refill, separated, svg, type Child } from "./ui/dom";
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

type Variant = Run | { name: string; fault: string };

class Page {
  private readonly header = h("header", { class: "top" });
  private readonly bar = h("div", { class: "live" });
  private readonly main = h("main", { role: "tabpanel" });
  private readonly footer = h("footer", { "aria-label": "Selection" });
  private readonly dark = matchMedia("(prefers-color-scheme: dark)");
  private readonly views = new Map<string, View>();
  private readonly viewsOfRuns = new WeakMap<Run, Map<string, View>>();
  private tabs: Tab[] = [];

  /** It has its `data`, or else a `session` that brings one run after another. */
  constructor(
    private readonly variants: Variant[],
    private readonly data?: PageData,
    private readonly session?: Session,
  ) {
    document.body.className = "report";
    fill(document.body, arrowheads(), this.header, session && this.bar, this.main, this.footer);
    this.dark.onchange = () => this.update();
    addEventListener("keydown", (key) => this.onKey(key));
    if (session) session.onChange = () => this.update({ isOnlyNews: true });
    store.watch(() => this.update());
  }

  private get runs(): Run[] {
    return [...this.variants, this.session?.run].filter((one): one is Run => one instanceof Run);
  }

  private view(key: string, make: () => View, run?: Run): View {
    const views = run ? (this.viewsOfRuns.get(run) ?? new Map<string, View>()) : this.views;
    const view = views.get(key) ?? make();
    views.set(key, view);
    if (run) this.viewsOfRuns.set(run, views);
    return view;
  }

  private viewsFor({ id, make, hasStalls, needsRecords }: Tab, run?: Run): View[] {
    const { session } = this;
    if (id === "compare") return [this.view(id, () => compare(this.variants))];
    if (id === "edit" && session) return [this.view(id, () => new EditView(session))];
    if (id === "lesson" && session)
      return [this.view(id, () => lessonView(session, () => store.set({ view: "edit" })))];
    const hasRecords = run?.data.records !== undefined;
    if (!run || (needsRecords && !hasRecords)) {
      return [
        {
          element: h("div", { class: "sheet" }, notice("The stalls are being recorded.")),
          update: () => {},
        },
      ];
    }
    return [
      ...(make ? [this.view(id, () => make(run), run)] : []),
      ...(hasStalls && hasRecords ? [this.view("stalls", () => new StallsView(run), run)] : []),
    ];
  }

  /** The server's news come at any time, and leave alone the views of a run that is shown already. */
  private update({ isOnlyNews = false } = {}): void {
    const { state } = store;
    const isDark = state.theme ? state.theme === "dark" : this.dark.matches;
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    const run: Run | undefined = this.runs[Number(state.run)] ?? this.runs[0];
    this.tabs = tabsOf(this.data?.command ?? "run", run, this.session);
    const tab = this.tabs.find(({ id }) => id === state.view) ?? this.tabs[0];
    const shown = this.viewsFor(tab, run);
    // The figures would answer a lesson's question.
    if (this.session) refill(this.bar, tab.id !== "lesson" && liveBar(this.session));
    const due = shown.filter(({ element }) => !isOnlyNews || tab.isLive || !element.isConnected);
    const elements = shown.map(({ element }) => element);
    // A view that stays must not be put in again: it would lose its place and the keyboard.
    for (const child of [...this.main.children]) {
      if (!elements.includes(child as HTMLElement)) child.remove();
    }
    for (const element of elements.reverse()) if (!element.isConnected) this.main.prepend(element);
    const focus = run ? focusOf(run, state) : { buffers: [] };
    this.drawHeader(tab);
    refill(this.footer, run && selectionText(run, state, focus));
    for (const view of due) view.update(store.state, focus);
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
    refill(
      this.header,
      h(
        "h1",
        {},
        h("span", { class: "muted" }, "aiestall "),
        this.data?.title ?? this.session?.course?.lesson.title ?? this.runs[0]?.data.name,
      ),
      h("nav", { role: "tablist" }, this.tabs.map(tab)),
      names.length > 1 &&
        current.id !== "compare" &&
        choice("Run", names, store.state.run, (run) => store.set({ run })),
      button(isDark ? "Light" : "Dark", () => store.set({ theme: isDark ? "light" : "dark" })),
    );
  }

  private onKey(key: KeyboardEvent): void {
    const isTyping = (key.target as Element).closest("input:not([type=checkbox]), select, dialog");
    if (isTyping || key.altKey) return;
    if (key.ctrlKey || key.metaKey) {
      const action = { z: key.shiftKey ? "redo" : "undo", y: "redo" }[key.key.toLowerCase()];
      if (action) this.session?.edit(action);
      return;
    }
    const tab = /^\d$/.test(key.key) && this.tabs[(Number(key.key) + 9) % 10];
    if (key.key === "Escape") store.select({});
    if (!tab) return;
    store.set({ view: tab.id });
    this.main.querySelector<HTMLElement>('[tabindex="0"]')?.focus();
  }
}

async function start(): Promise<Page> {
  const text = document.getElementById("data")?.textContent;
  if (!text) {
    const session = new Session();
    void session.follow();
    return new Page([], undefined, session);
  }
  const data: PageData = JSON.parse(text);
  const opened = data.runs.map((run) => ("summary" in run ? Run.open(run) : run));
  return new Page(await Promise.all(opened), data);
}

void start();
