// The parts of the design that the Edit view lets the user move.

import type { TileKey } from "../data";
import type { Focus } from "../model/focus";
import { keyOf, tileCoordinates, tileName, type Run } from "../model/run";
import { store } from "../state";
import { classes, h, type Child } from "../ui/dom";
import { shortened } from "../ui/format";
import { bankMap } from "../views/bank_map";
import type { Carrier } from "./carrier";
import type { Controls } from "./protocol";
import type { Session } from "./session";

/** The selected tile, or that of the costliest conflict. */
export function centreOf(run: Run, focus: Focus): TileKey | undefined {
  const worst = run.conflicts.find((one) => !one.memory_tile);
  const first = run.sortedTiles().find(({ kernels }) => kernels.length > 0) ?? run.sortedTiles()[0];
  return focus.memory ?? (worst ? keyOf(worst) : first?.key);
}

/** That tile, the tiles around it, and those that its kernels' buffers could go to. */
export function tilesAround(run: Run, { memories }: Controls, centre: TileKey): TileKey[] {
  const { column, level, kernels, buffers } = run.tileOf(centre);
  const { columns, rows, memoryRows } = run.data.device;
  const row = level - 1 - memoryRows;
  const beside = [
    [column, row + 1],
    [column - 1, row],
    [column + 1, row],
    [column, row - 1],
  ]
    .filter(([x, y]) => row >= 0 && x >= 0 && x < columns && y >= 0 && y < rows)
    .map(([x, y]) => `[${x},${y}]`);
  const homes = memories
    .filter(
      (memory) =>
        memory.users.some((user) => kernels.includes(user)) ||
        buffers.some(({ name }) => memory.buffers.includes(name)),
    )
    .flatMap((memory) => memory.homes);
  return [...new Set([centre, ...homes, ...beside])];
}

export function memoryMaps(
  run: Run,
  controls: Controls,
  tiles: TileKey[],
  focus: Focus,
  carrier: Carrier,
): Child {
  const grip = (element: HTMLElement, name: string) =>
    carrier.grip(element, { kind: "buffer", name });
  return tiles.map((key) => {
    const tile = run.tileOf(key);
    const pairs = controls.memories.filter(
      ({ isMovable, buffers }) =>
        isMovable && buffers.length > 1 && tile.buffers.some(({ name }) => name === buffers[0]),
    );
    const map = bankMap(run, tile, focus, {
      adorn: grip,
      cover: (bank) => carrier.target("buffer", key, bank),
    });
    if (pairs.length > 0) {
      const chips = pairs.map(({ name }) => grip(h("button", { class: "chip" }, name), name));
      map.append(h("small", {}, "Ping and pong together: ", ...chips));
    }
    return map;
  });
}

/** Every compute tile of the device, with its kernels. */
export function floorplan(run: Run, centre: TileKey, carrier: Carrier): HTMLElement {
  const { columns, rows } = run.data.device;
  const cell = (column: number, row: number) => {
    const { key, kernels, cycles } = run.tileOf(`[${column},${row}]`);
    const chip = (name: string) => {
      const attributes = {
        class: "chip",
        title: name,
        "aria-label": `Kernel ${name}`,
        onclick: () => store.select({ kernel: name }),
      };
      return carrier.grip(h("button", attributes, shortened(name, columns > 8 ? 12 : 22)), {
        kind: "kernel",
        name,
      });
    };
    return h(
      "div",
      {
        class: classes({ centre: key === centre, stalled: cycles.memory > 0 }),
        title: tileName(key),
        "data-tile": key,
      },
      kernels.length > 0 ? chip(kernels[0]) : h("small", {}, tileCoordinates(key).join(",")),
      carrier.target("kernel", key),
    );
  };
  const cells = [...Array(rows).keys()]
    .reverse()
    .map((row) => [...Array(columns).keys()].map((column) => cell(column, row)));
  return h(
    "div",
    { class: "floorplan", style: `--columns:${columns};--cell:${columns > 8 ? 92 : 160}px` },
    cells,
  );
}

/** Those that have to do with `tiles`. */
export function depthControls(session: Session, tiles: TileKey[]): Child {
  const { depths } = session.controls;
  const near = depths.filter(
    (one) => depths.length <= 12 || one.tiles.some((tile) => tiles.includes(tile)),
  );
  const control = ({ name, unit, depth, least, most, step }: (typeof depths)[number]) => {
    const fieldOf = (event: Event) => event.currentTarget as HTMLInputElement;
    const oninput = (event: Event) => fieldOf(event).toggleAttribute("data-is-typed", true);
    const onchange = (event: Event) => {
      fieldOf(event).removeAttribute("data-is-typed");
      session.edit("set-depth", { name, depth: Number(fieldOf(event).value) });
    };
    const input = h("input", {
      type: "number",
      value: depth,
      min: least,
      max: most,
      step,
      oninput,
      onchange,
      "aria-label": `Depth of ${name}`,
    });
    return h("label", {}, h("span", {}, name), input, h("small", {}, unit));
  };
  return (
    depths.length > 0 && [
      h("h2", {}, "Depths"),
      h("div", { class: "depths" }, near.map(control)),
      near.length < depths.length &&
        h("small", {}, `${near.length} of ${depths.length}; select another tile for its own.`),
    ]
  );
}
