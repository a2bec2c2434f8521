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
  /** The stall or the tile that the trace is filtered to, and the cycles that it shows. */
  lanes: "",
  range: "",
  layout: "",
  heat: "",
};

export type State = typeof DEFAULTS;
export type Selection = Partial<typeof NO_SELECTION>;

function read(): State {
  const given = new URLSearchParams(location.hash.slice(1));
  const entries = Object.keys(DEFAULTS).map((key) => [key, given.get(key) ?? ""]);
  return Object.fromEntries(entries) as State;
}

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
    history.replaceState(null, "", fragmentOf(this.state));
  }

  /** The change that puts `selection` in place of the present one. */
  selecting(selection: Selection): Partial<State> {
    return { ...NO_SELECTION, ...(selection.stall ? { kind: "", range: "" } : {}), ...selection };
  }

  select(selection: Selection, more: Partial<State> = {}): void {
    this.set({ ...this.selecting(selection), ...more });
  }
}

export const store = new Store();
