import type { TileKey } from "../data";
import { tileNumbers } from "../model/run";
import { classes, h } from "../ui/dom";
import type { Landing } from "./protocol";
import type { Session } from "./session";

const PIXELS_OF_A_CLICK = 5;
const DIRECTIONS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export interface Load {
  kind: "buffer" | "kernel";
  name: string;
}

/** Moves one buffer or kernel at a time, by pointer or by keyboard. */
export class Carrier {
  load?: Load;
  private landings = new Map<string, Landing | undefined>();
  /** The target that the pointer or the keyboard is on. */
  private aim = "";
  private hasJustDropped = false;
  private readonly ghost = h("div", { class: "ghost" });

  constructor(
    private readonly session: Session,
    private readonly root: HTMLElement,
    private readonly shownTiles: () => TileKey[],
    private readonly redraw: () => void,
  ) {
    addEventListener("keydown", (key) => this.onKey(key), { capture: true });
    root.addEventListener("click", (click) => this.hasJustDropped && click.stopPropagation(), {
      capture: true,
    });
  }

  /** What there is to say of the place that it is aimed at. */
  get status(): string {
    if (!this.load) return "";
    const landing = this.landings.get(this.aim);
    const verdict = landing && `${landing.isLegal ? "Here" : "Not here"}: ${landing.text}.`;
    return `Moving ${this.load.name}. ${verdict ?? "Drop it, or use the arrows and Enter; Esc cancels."}`;
  }

  /** Lets `element` be dragged, or picked up with Enter or Space. */
  grip(element: HTMLElement, load: Load): HTMLElement {
    element.classList.add("grip");
    element.classList.toggle("carried", load.name === this.load?.name);
    element.dataset.grip = load.name;
    element.onpointerdown = (press) => press.button === 0 && this.track(press, load);
    element.onkeydown = (key) => {
      if (key.key !== "Enter" && key.key !== " ") return;
      key.preventDefault();
      const from = (key.currentTarget as HTMLElement).getBoundingClientRect();
      this.pickUp(load);
      this.aimAt(this.nearest(from, () => true));
    };
    return element;
  }

  /** Lies over a bank or a tile while something is carried that could go there. */
  target(kind: Load["kind"], tile: TileKey, bank = 0): HTMLElement | false {
    if (kind !== this.load?.kind) return false;
    const id = `${tile} ${bank}`;
    const landing = this.landings.get(id);
    const place = kind === "buffer" ? `${tileNumbers(tile)} bank ${bank}` : tileNumbers(tile);
    return h(
      "button",
      {
        class: classes({
          target: true,
          aimed: id === this.aim,
          illegal: landing?.isLegal === false,
          conflicts: landing?.hasConflict,
          legal: landing?.isLegal,
        }),
        "data-target": id,
        "aria-label": `${place}: ${landing?.text ?? "not tried yet"}`,
        onclick: () => this.drop(id),
      },
      kind === "buffer" ? landing?.text : landing && (landing.isLegal ? "✓" : "✕"),
    );
  }

  /** Gives the keyboard to the target that it is aimed at. Call after a redraw. */
  refocus(): void {
    if (!this.ghost.isConnected)
      this.targets()
        .find(({ dataset }) => dataset.target === this.aim)
        ?.focus();
  }

  private targets(): HTMLElement[] {
    return [...this.root.querySelectorAll<HTMLElement>("[data-target]")];
  }

  private pickUp(load: Load): void {
    this.load = load;
    this.aim = "";
    this.landings = new Map();
    if (load.kind === "buffer") void this.fetch(this.shownTiles());
    this.redraw();
  }

  private async fetch(tiles: TileKey[]): Promise<void> {
    const { load, landings } = this;
    const answer = await this.session.ask<{ landings: Landing[] }>(`${load?.kind}-landings`, {
      name: load?.name,
      tiles,
    });
    for (const landing of answer?.landings ?? [])
      landings.set(`${landing.tile} ${landing.bank}`, landing);
    if (load === this.load) this.redraw();
  }

  /** Each tile for a kernel takes a whole placement and routing, so it is tried when it is aimed at. */
  private aimAt(target?: HTMLElement | null): void {
    const id = target?.dataset.target ?? "";
    if (id === this.aim) return;
    this.aim = id;
    if (id && this.load?.kind === "kernel" && !this.landings.has(id)) {
      this.landings.set(id, undefined);
      void this.fetch([id.split(" ")[0]]);
    }
    this.redraw();
  }

  private drop(id: string): void {
    const { load } = this;
    const [tile, bank] = id.split(" ");
    const landing = this.landings.get(id);
    this.load = undefined;
    this.aim = "";
    if (load && landing?.isLegal === false) {
      this.session.refusal = `${load.name} cannot go there: ${landing.text}`;
    } else if (load && id) {
      const place = load.kind === "buffer" ? { tile, bank: Number(bank) } : { tile };
      this.session.edit(`move-${load.kind}`, { name: load.name, ...place });
    }
    this.redraw();
    [...this.root.querySelectorAll<HTMLElement>("[data-grip]")]
      .find(({ dataset }) => dataset.grip === load?.name)
      ?.focus({ preventScroll: true });
  }

  private track(press: PointerEvent, load: Load): void {
    const tracking = new AbortController();
    const onMove = ({ clientX, clientY }: PointerEvent) => {
      if (!this.ghost.isConnected) {
        if (Math.hypot(clientX - press.clientX, clientY - press.clientY) < PIXELS_OF_A_CLICK)
          return;
        this.ghost.textContent = load.name;
        document.body.append(this.ghost);
        this.pickUp(load);
      }
      this.ghost.style.translate = `${clientX + 12}px ${clientY + 12}px`;
      this.ghost.hidden = !this.load;
      if (this.load)
        this.aimAt(
          document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>("[data-target]"),
        );
    };
    const onEnd = ({ type }: PointerEvent) => {
      tracking.abort();
      if (!this.ghost.isConnected) return;
      this.ghost.remove();
      this.hasJustDropped = true;
      setTimeout(() => (this.hasJustDropped = false));
      this.drop(type === "pointerup" ? this.aim : "");
    };
    addEventListener("pointermove", onMove, { signal: tracking.signal });
    addEventListener("pointerup", onEnd, { signal: tracking.signal });
    addEventListener("pointercancel", onEnd, { signal: tracking.signal });
  }

  private nearest(
    from: DOMRect,
    lies: (right: number, down: number) => boolean,
  ): HTMLElement | undefined {
    const offsets = this.targets().map((target) => {
      const { x, y, width, height } = target.getBoundingClientRect();
      return {
        target,
        right: x + width / 2 - from.x - from.width / 2,
        down: y + height / 2 - from.y - from.height / 2,
      };
    });
    return offsets
      .filter(({ right, down }) => lies(right, down))
      .sort((a, b) => Math.hypot(a.right, a.down) - Math.hypot(b.right, b.down))[0]?.target;
  }

  private onKey(key: KeyboardEvent): void {
    const direction = DIRECTIONS[key.key];
    if (!this.load || !(direction || key.key === "Escape")) return;
    key.preventDefault();
    key.stopPropagation();
    const from = this.targets().find(({ dataset }) => dataset.target === this.aim);
    if (!direction) return this.drop("");
    const [x, y] = direction;
    const lies = (right: number, down: number) =>
      right * x + down * y > Math.abs(right * y + down * x) + 1;
    this.aimAt(
      (from && this.nearest(from.getBoundingClientRect(), lies)) ?? from ?? this.targets()[0],
    );
  }
}
