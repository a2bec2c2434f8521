// All that the page shows follows from this state, which lives in the URL's fragment.

const NO_SELECTION = { stall: "", tile: "", kernel: "", buffer: "", net: "", cycle: "" };

const DEFAULTS = {
  view: "",
  run: "",
  ...NO_SELECTION,
  /** The kind of stall that the table shows, and how. */
  kind: "",
  filter: "",
  group: "",
  only: "",
  /** For each table that is sorted, or shown in full: its name and how. */
  sort: "",
  all: "",
  /** The stall or the tile that the trace is filtered to, and the cycles that it shows. */
  lanes: "",
  range: "",
  layout: "",
  heat: "",
  /** The zoom of the two drawings. */
  graph: "",
  array: "",
  theme: "",
};

export type State = typeof DEFAULTS;
export type Selection = Partial<typeof NO_SELECTION>;

function read(): State {
  const given = new URLSearchParams(location.hash.slice(1));
  const entries = Object.keys(DEFAULTS).map((key) => [key, given.get(key) ?? ""]);
  return Object.fromEntries(entries) as State;
}

/** One entry of a member that holds several, such as `sort`. */
export function entryOf(member: string, name: string): string {
  return new URLSearchParams(member).get(name) ?? "";
}

export function withEntry(member: string, name: string, value: string): string {
  const entries = new URLSearchParams(member);
  if (value === "") entries.delete(name);
  else entries.set(name, value);
  return String(entries);
}

export const NO_FILTERS = { lanes: "", filter: "", only: "" };

export function fragmentOf(state: State): string {
  return `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value !== ""))}`;
}

class Store {
  state = read();
  private listener: () => void = () => {};

  watch(listener: () => void): void {
    this.listener = listener;
    addEventListener("hashchange", () => {
      this.state = read();
      listener();
    });
    listener();
  }

  /** A change of view gets an entry in the history, so that Back returns. */
  set(patch: Partial<State>): void {
    if (patch.view !== undefined && patch.view !== this.state.view) history.pushState(null, "");
    this.note(patch);
    this.listener();
  }

  /** For what a view shows already. */
  note(patch: Partial<State>): void {
    this.state = { ...this.state, ...patch };
    // In a notebook's frame, a bare fragment would count from the notebook's own address.
    history.replaceState(null, "", location.href.split("#")[0] + fragmentOf(this.state));
  }

  /** The change that puts `selection` in place of the present one. */
  selecting(selection: Selection): Partial<State> {
    const isTimed = selection.stall || selection.cycle;
    const isAny = Object.values(selection).some(Boolean);
    return {
      ...NO_SELECTION,
      ...(isTimed && { range: "" }),
      ...(isAny && { kind: "" }),
      ...selection,
    };
  }

  select(selection: Selection, more: Partial<State> = {}): void {
    this.set({ ...this.selecting(selection), ...more });
  }

  /** The same through a link, so that Back returns to the selection before. */
  follow(selection: Selection, more: Partial<State> = {}): void {
    if ((more.view ?? this.state.view) === this.state.view) history.pushState(null, "");
    this.select(selection, more);
  }
}

export const store = new Store();
