// The Events view and the stepper both look at one memory around one cycle.

import type { TileKey } from "../data";
import { between, type Access, type Excerpt } from "../model/excerpt";
import type { Focus } from "../model/focus";
import { keyOf, tileName, type Run } from "../model/run";
import { store, type State } from "../state";
import * as controls from "../ui/controls";
import type { Child } from "../ui/dom";
import { counted, whole } from "../ui/format";

const LISTED_CONFLICTS = 50;

export class Spotlight {
  readonly memory: TileKey;
  readonly cycle: number;
  /** None if the page does not have that cycle. */
  readonly excerpt?: Excerpt;

  /** With no stall and no cycle selected, it takes the costliest conflict that fits the rest. */
  constructor(
    private readonly run: Run,
    state: State,
    private readonly focus: Focus,
  ) {
    const conflict = run.conflicts.find((one) => {
      if (focus.kernel) return one.kernel === focus.kernel;
      if (focus.buffers.length) return one.buffers.some((name) => focus.buffers.includes(name));
      return keyOf(one) === (focus.memory ?? keyOf(one));
    });
    const given = Number.parseInt(state.cycle);
    const start = focus.record === undefined ? undefined : run.records.start[focus.record];
    const byConflict = start === undefined && conflict && keyOf(conflict);
    this.memory = byConflict || (focus.memory ?? run.sortedTiles()[0].key);
    const firstAccess = () => run.excerpts[0].accesses.find((one) => this.isHere(one))?.cycle;
    this.cycle = given >= 0 ? given : (start ?? conflict?.first_cycle ?? firstAccess() ?? 0);
    this.excerpt = run.excerpts
      .filter((excerpt) => excerpt.shows(this.cycle, this.memory))
      .sort((a, b) => b.accessesTo - a.accessesTo)[0];
  }

  isHere(access: Access): boolean {
    return this.run.regions[access.region].tile === this.memory;
  }

  accesses(from: number, to: number): Access[] {
    return between(this.excerpt?.accesses ?? [], from, to).filter((one) => this.isHere(one));
  }

  goTo(cycle: number): void {
    const within = Math.max(0, Math.min(cycle, this.run.summary.cycles - 1));
    store.set({ cycle: String(within), tile: this.focus.tile ? store.state.tile : this.memory });
  }

  pickers(): Child {
    const conflicts = [this.run.summary.conflicts, this.run.summary.dma_conflicts].flatMap((list) =>
      list.slice(0, LISTED_CONFLICTS),
    );
    const current = conflicts.findIndex(
      (one) => keyOf(one) === this.memory && one.first_cycle === this.cycle,
    );
    const options = conflicts.map((one, rank): [string, string] => [
      String(rank),
      `${rank + 1}. ${controls.rivalsOf(one)}, ${keyOf(one)} bank ${one.bank}: ` +
        counted(one.stall_cycles, "stall cycle"),
    ]);
    const memories = this.run
      .sortedTiles()
      .map(({ key }): [string, string] => [key, tileName(key)]);
    return [
      conflicts.length > 0 &&
        controls.choice("Conflict", [["-1", "Go to…"], ...options], String(current), (rank) => {
          const conflict = conflicts[Number(rank)];
          if (conflict) store.select(controls.conflictSelection(conflict));
        }),
      controls.choice("Memory", memories, this.memory, (tile) => store.select({ tile })),
    ];
  }

  /** Says that the cycle is not in the page, how to get it, and where a like stall is. */
  missing(): HTMLElement {
    const { records, excerpts } = this.run;
    const { shape } = this.focus;
    const twin =
      shape &&
      records.byLane[shape.lane].find(
        (index) =>
          records.shapeOf(index) === shape &&
          excerpts.some((excerpt) => excerpt.shows(records.start[index], this.memory)),
      );
    return controls.notice(
      `The page does not have the events of cycle ${whole(this.cycle)}. Run again with `,
      controls.windowFor(this.run, this.cycle),
      twin !== undefined && [
        ", or see the same stall at another time: ",
        controls.probe(records.name(twin), { stall: records.name(twin) }),
      ],
    );
  }
}
