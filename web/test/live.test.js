import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "./support.js";

const { openLive, write } = useBrowser();
// 64 bundles, each with a load from k.a and one from k.b, which share bank 0.
const TWO_LOADS = "configs/lessons/01-two-loads/design.yaml";
const STALLS = "Memory stall cycles";

test("a drag says what each place holds, and the drop ends the stalls", async (t) => {
  const live = await openLive(t, "serve", TWO_LOADS);
  assert.equal((await live.figure(STALLS))[0], "64");
  assert.match(
    await live.carry("k.b", live.bank("[24,0]", 0)),
    /Here: about 64 stall cycles a call, with k\.a/,
  );
  await live.page.keyboard.press("Escape");
  await live.page.mouse.up();
  assert.match(await live.carry("k.b", live.bank("[25,0]", 1)), /Not here: k does not reach/);
  await live.page.mouse.up();
  assert.match(await live.carry("k.b", live.bank("[24,0]", 2)), /no conflict predicted/);
  await live.page.mouse.up();
  await live.settled(1);
  assert.deepEqual(await live.figure(STALLS), ["0", "at the start 64 ▼ -100.0 %"]);

  await live.page.reload();
  await live.settled(1);
  assert.deepEqual(await live.texts("aside ol li"), ["k.b to bank 2 of [24, 0]"]);
  await live.press("Export");
  await live.page.getByRole("dialog").getByText("address: 0x4000").first().waitFor();
  await live.press("Close");
  for (const [action, edits, stalls] of [
    ["Undo", 0, "64"],
    ["Redo", 1, "0"],
    ["Reset", 0, "64"],
  ]) {
    await live.press(action);
    await live.settled(edits);
    assert.equal((await live.figure(STALLS))[0], stalls);
  }
});

test("a buffer, a kernel and a depth change by keyboard, and a kernel by drag", async (t) => {
  const live = await openLive(t, "serve", "vector_add");
  const keys = async (...names) => {
    for (const name of names) await live.page.keyboard.press(name);
  };
  await live.grip("add.b.ping").focus();
  await keys("Enter", "ArrowRight", "Enter");
  await live.settled(1);
  await live.grip("add").focus();
  await keys("Enter", "ArrowUp", "Enter");
  await live.settled(2);
  await live.page.getByLabel("Depth of add.a", { exact: true }).focus();
  await keys("ArrowDown");
  await live.settled(3);
  await live.drag("add", live.page.locator('[data-tile="[26,2]"]'));
  await live.settled(4);
  assert.deepEqual((await live.texts('[aria-label="Your edits"] li')).slice(1), [
    "add to [24, 1]",
    "add.a: a depth of 1",
    "add to [26, 2]",
  ]);
  await keys("Control+z");
  await live.settled(3);
});

test("advice can be tried, the search runs, and every view follows", async (t) => {
  const live = await openLive(t, "serve", TWO_LOADS);
  for (const action of ["Try it", "Search"]) {
    await live.press(action);
    await live.settled(1);
    assert.equal((await live.figure(STALLS))[0], "0");
    await live.press("Undo");
    await live.settled(0);
  }
  for (const name of await live.texts("[role=tab]")) await live.view(name);
  await live.view("Stalls");
  assert.deepEqual(await live.texts(".stalls [role=status]"), ["64 of 64 stalls"]);
});

test("a click counts though the server's news come while the button is down", async (t) => {
  const live = await openLive(t, "serve", TWO_LOADS);
  const { page } = live;
  await live.press("Try it");
  await live.settled(1);
  const fromAnotherWindow = (path) =>
    page.request.post(new URL(path, page.url()).href, {
      data: {},
      headers: { Origin: new URL(page.url()).origin },
    });
  const clickAround = async (control, path, edits) => {
    await control.hover();
    await page.mouse.down();
    await fromAnotherWindow(path);
    await live.settled(edits);
    await page.mouse.up();
  };
  await clickAround(page.getByRole("button", { name: "Kernel k" }), "undo", 0);
  assert.match((await live.texts("footer"))[0], /^Selected: k /);
  await clickAround(page.getByRole("button", { name: "Export" }), "redo", 1);
  await live.press("Close");
  await clickAround(page.getByRole("tab", { name: "Program" }), "undo", 0);
  assert.deepEqual(await live.texts("[role=tab][aria-selected=true]"), ["Program"]);
});

test("a design for one column of an NPU is offered only that column", async (t) => {
  const design = `aie.device(npu1_1col) {
    %tile = aie.tile(0, 2)
    aie.core(%tile) { aie.end }
  }`;
  const live = await openLive(t, "serve", write("column.mlir", design));
  assert.equal(await live.page.locator(".floorplan [data-tile]").count(), 4);
});

test("a lesson is predicted, done and checked on the page", async (t) => {
  const live = await openLive(t, "learn", "2", "--serve");
  assert.equal(await live.page.locator(".figures").count(), 0);
  await live.page.getByLabel("Your prediction").fill("180 cycles");
  await live.page.keyboard.press("Enter");
  await live.page.getByText("Right. The run says: 180").waitFor();
  await live.press("Do the exercise");
  await live.settled();
  await live.drag("south.data", live.bank("[24,1]", 1));
  await live.settled(1);
  await live.press("Check my answer");
  await live.page
    .getByText(/still meet in bank 0 of tile \[24, 1\]/)
    .first()
    .waitFor();
  assert.match(await live.carry("north.data", live.bank("[24,2]", 0)), /break a constraint/);
  await live.page.mouse.up();
  await live.drag("north.data", live.bank("[24,1]", 2));
  await live.settled(2);
  await live.press("Check my answer");
  await live.page.getByText("Passed.").waitFor();
  assert.deepEqual(await live.texts(".advice"), []);
  await live.choose("Lesson", "9");
  await live.page.getByRole("button", { name: "source with 128 bits" }).waitFor();
});
