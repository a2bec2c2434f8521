import type { TileKey } from "../data";
import type { Focus } from "../model/focus";
import type { State } from "../state";
import { notice } from "../ui/controls";
import { h, refill, type Child } from "../ui/dom";
import { advice, conflictTable, section } from "../views/overview";
import type { View } from "../views/view";
import { Carrier } from "./carrier";
import { centreOf, depthControls, floorplan, memoryMaps, tilesAround } from "./floor";
import { Exercise } from "./lesson";
import type { Session } from "./session";

const HOW_TO =
  "Drag a buffer to a bank, or a kernel to a tile. By keyboard: Tab to it, Enter, the arrows, Enter.";

/** Where the design is changed. It outlives each run, so that a new one does not end a drag. */
export class EditView implements View {
  private readonly top = h("div");
  private readonly status = h("p", { class: "carrying", role: "status" });
  private readonly plan = h("div", { class: "plan" });
  private readonly maps = h("div", { class: "maps" });
  private readonly side = h("aside", { "aria-label": "Edits" });
  private readonly body = h(
    "div",
    { class: "scrolls" },
    this.top,
    this.maps,
    h("h2", {}, "Kernels"),
    this.plan,
  );
  readonly element = h(
    "div",
    { class: "pane editor" },
    this.status,
    h("div", { class: "beside" }, this.body, this.side),
  );
  private readonly carrier: Carrier;
  private readonly exercise: Exercise;
  private focus: Focus = { buffers: [] };
  private centre?: TileKey;
  private selection = "";
  private tiles: TileKey[] = [];

  constructor(private readonly session: Session) {
    this.carrier = new Carrier(
      session,
      this.element,
      () => this.tiles,
      () => this.drawFloor(),
    );
    this.exercise = new Exercise(session);
  }

  update(state: State, focus: Focus): void {
    const { run, controls } = this.session;
    this.focus = focus;
    // The tiles stay put under the user's hand, unless the selection changes or they are left empty.
    const selection = JSON.stringify([
      state.stall,
      state.tile,
      state.kernel,
      state.buffer,
      this.session.state?.lesson,
    ]);
    const isDeserted = !run?.tiles.has(this.centre ?? "");
    const staysInSight = focus.buffers.length > 0 && this.tiles.includes(focus.memory ?? "");
    if (run && (isDeserted || (selection !== this.selection && !staysInSight)))
      this.centre = centreOf(run, focus);
    if (run) this.selection = selection;
    if (!this.carrier.load)
      this.tiles = run && this.centre ? tilesAround(run, controls, this.centre) : [];
    refill(this.top, this.exercise.draw());
    this.drawFloor();
    // A redraw would take a depth that is being typed.
    if (!this.side.querySelector("input[data-is-typed]:focus")) refill(this.side, this.sidebar());
  }

  private drawFloor(): void {
    const { run, controls } = this.session;
    const { carrier, centre } = this;
    const gripped = (document.activeElement as HTMLElement | null)?.dataset.grip;
    const isNew = this.plan.querySelector<HTMLElement>(".centre")?.dataset.tile !== centre;
    this.status.textContent = carrier.status || (this.tiles.length > 0 ? HOW_TO : "");
    refill(this.maps, run && memoryMaps(run, controls, this.tiles, this.focus, carrier));
    refill(
      this.plan,
      run && centre ? floorplan(run, centre, carrier) : notice("There is no tile to show."),
    );
    const middle = this.plan.querySelector<HTMLElement>(".centre");
    if (isNew && middle) this.plan.scrollLeft = middle.offsetLeft - this.plan.clientWidth / 2;
    if (carrier.load) return carrier.refocus();
    [...this.element.querySelectorAll<HTMLElement>("[data-grip]")]
      .find(({ dataset }) => gripped && dataset.grip === gripped)
      ?.focus({ preventScroll: true });
    if (this.session.refusal) this.status.textContent = this.session.refusal;
  }

  private sidebar(): Child {
    const { session, tiles } = this;
    const { run, state } = session;
    const change = ({ text, obstacle }: { text: string; obstacle: string }) =>
      h(
        "li",
        {},
        obstacle ? [h("s", {}, text), h("small", {}, ` is left out: ${obstacle}`)] : text,
      );
    const conflicts = run
      ? tiles.flatMap((tile) => run.tileOf(tile).conflicts).filter((one) => one.stall_cycles > 0)
      : [];
    return [
      section(
        "Your edits",
        state?.changes.length ? h("ol", {}, state.changes.map(change)) : "None yet.",
      ),
      run &&
        conflicts.length > 0 &&
        section("Conflicts in these tiles", conflictTable(run, true).show(conflicts)),
      run && state?.isCurrent && advice(run, (index) => session.tryAdvice(index)),
      depthControls(session, tiles),
    ];
  }
}
