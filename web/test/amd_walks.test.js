// The numbered steps of UG1076's three pages on stall analysis.

import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "./support.js";

const { open } = useBrowser();
const CORE_COLUMNS = [
  "NAME",
  "Stalled Tile",
  "Stalled Kernel",
  "Start (ps)",
  "Duration (ps)",
  "PC",
];

async function assertTraceIsAt(report, row) {
  const start = row[3] / report.summary.cycle_ps;
  const [from, to] = await report.traceRange();
  assert.ok(from <= start && start < to && to - from < report.summary.cycles, `${from}:${to}`);
}

/** The page leaves out a column that no stall fills, here that of the full destination. */
function withoutFull(records) {
  const column = CORE_COLUMNS.length + 2;
  assert.ok(records.every((record) => record[column] === ""));
  return records.map((record) => record.toSpliced(column, 1));
}

test("Memory Stall Analysis", async (t) => {
  const report = await open(t, "run", "system_memory");
  const records = report.csv("memory_stalls.csv");
  await report.view("Performance Metrics");
  const [tile] = await report.rows("table tbody tr");
  assert.equal(Number(tile[5]), records.length);

  await report.view("Trace");
  await report.choose("Table", "memory");
  assert.deepEqual(await report.texts(".stalls [role=columnheader]"), [
    ...CORE_COLUMNS,
    ...["Bank Conflict", "Buffer 1", "Buffer 2", "Buffer 3"],
  ]);
  // The page says whose a place in system memory is, where AMD's table has only the place.
  const place = (cell) => cell.replace(/.* \((system.*)\)/, "$1");
  const shown = (await report.stallRows()).slice(0, 5);
  assert.deepEqual(
    shown.map((row) => row.map(place)),
    records.slice(0, 5),
  );
  assert.equal(shown[0][8], "amp's stack (system1+32)");

  // A click goes to the stall's start, and the trace zooms out to the run and in to a cycle.
  await report.selectStall(1);
  await assertTraceIsAt(report, records[1]);
  assert.deepEqual(await report.lanes(".lane.selected"), ["core amp"]);
  const start = records[1][3] / 800;
  for (let step = 0; step < 5; step++) await report.press("Zoom in");
  assert.deepEqual(await report.traceRange(), [start, start + 1]);
  const colour = await report.page.evaluate(() => {
    const canvas = document.querySelector("canvas");
    return [...canvas.getContext("2d").getImageData(canvas.width / 2, 35, 1, 1).data];
  });
  assert.deepEqual(colour, [199, 83, 0, 255]);
  await report.press("Whole run");
  assert.deepEqual(await report.traceRange(), [0, report.summary.cycles]);

  // A party in system memory is looked up in the Events view.
  assert.match(records[1][8], /^system1\+\d+$/);
  await report.view("Events");
  const events = await report.rows(".events tr.selected");
  const requests = events.filter((row) => row[2] === "DM_READ_REQ");
  assert.deepEqual(events[0].slice(0, 2), [String(start), records[1][3]]);
  assert.deepEqual(
    requests.map((row) => row[6]),
    ["amp.in.ping", "static amp.offsets"],
  );
  assert.equal(Number(requests[0][5]), report.summary.buffers["amp.in"][0].address);
  assert.equal(Number(requests[1][5]), report.summary.buffers["amp.offsets"][0].address);
  const conflicts = await report.rows(".events tr.selected.conflict");
  assert.deepEqual(
    conflicts.map((row) => row[2]),
    ["DM_BANK_CONFLICT_0", "DM_BANK_CONFLICT_1"],
  );
  const winner = requests.find((row) => row[8] === "granted")[6];
  assert.ok(conflicts[0][8].startsWith(`won by ${winner} against`));

  await report.press("Later");
  assert.equal((await report.rows(".events tr.selected"))[0][0], String(start + 8));
});

test("Stream Stall Analysis", async (t) => {
  const report = await open(t, "run", "testbench/cases/cascade_behind_stream.yaml");
  const { page, summary } = report;
  const records = report.csv("stream_stalls.csv");

  // 1 and 2: the metric names the tile, which the trace then highlights.
  await report.view("Performance Metrics");
  await report.choose("Metric", { label: "Stream Stall Time (%)" });
  const [worst] = await report.rows(".chart li");
  assert.equal(worst[0], "Tile [24,0]");
  const share = (100 * summary.kernels.head.stall_cycles.stream) / summary.cycles;
  assert.ok(Math.abs(parseFloat(worst[2]) - share) < 0.001);
  await page.locator(".chart").getByText("Tile [24,0]").click();
  await report.view("Array");
  assert.deepEqual(await report.texts(".cell.selected title"), ["[24,0] head"]);
  await report.view("Graph");
  assert.deepEqual(await report.texts(".node.selected text"), ["head"]);
  await report.view("Trace");
  assert.ok((await report.lanes(".lane.selected")).includes("core head"));
  const allLanes = await report.lanes();

  // 3 and 4
  await report.choose("Table", "stream");
  assert.deepEqual(await report.texts(".stalls [role=columnheader]"), [
    ...CORE_COLUMNS,
    ...["Stalled Port", "Related Stalls", "Empty Source Port"],
  ]);
  assert.deepEqual((await report.stallRows()).slice(0, 5), withoutFull(records).slice(0, 5));
  await report.selectStall(2);
  await assertTraceIsAt(report, records[2]);
  await report.selectStall(2, { button: "right" });
  await page.getByRole("menuitem", { name: "Filter Trace" }).click();
  assert.deepEqual(await report.lanes(), ["core head"]);

  // 5 and 6
  await report.stallRow(2).getByText("first.0.head").click();
  assert.deepEqual(await report.lanes(".lane.selected"), ["core head"]);
  const [from, to] = await report.traceRange();
  await page.locator("canvas").hover();
  await page.mouse.wheel(0, 500);
  await page.waitForURL(/range=/);
  const [wideFrom, wideTo] = await report.traceRange();
  assert.ok(wideTo - wideFrom > to - from);

  // 7
  await page.locator("canvas").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Clear All Filters" }).click();
  assert.deepEqual(await report.lanes(), allLanes);

  // 8 to 10
  await report.view("Graph");
  await report.choose("Layout", { label: "Tile View" });
  assert.deepEqual((await report.texts(".tile-box text")).slice(0, 2), ["[24,0]", "[25,0]"]);
  await report.selectStall(0);
  assert.deepEqual(await report.redPath(), ["feed: source to head"]);
});

test("Stream Stall Analysis: the tip on a multicast", async (t) => {
  const report = await open(t, "run", "hang_broadcast");
  await report.view("Graph");
  await report.choose("Table", "stream");
  await report.page.getByRole("grid").press("End");
  const last = report.csv("stream_stalls.csv").at(-1);
  assert.deepEqual([last[2], last[9]], ["total.0.total", "in"]);
  // total starves, because the branch to scale is full.
  assert.deepEqual(await report.redPath(), ["samples: in to scale", "samples: in to total"]);
});

test("Cascade Stall Analysis", async (t) => {
  const report = await open(t, "run", "testbench/cases/cascade_behind_stream.yaml");
  const records = report.csv("cascade_stalls.csv");

  // 1 to 4
  await report.view("Trace");
  await report.choose("Table", "cascade");
  assert.deepEqual(await report.texts(".stalls [role=columnheader]"), [
    ...CORE_COLUMNS,
    ...["Stalled Port", "Related Stalls", "Empty Source"],
  ]);
  assert.deepEqual((await report.stallRows()).slice(0, 5), withoutFull(records).slice(0, 5));
  await report.selectStall(3);
  await assertTraceIsAt(report, records[3]);
  assert.deepEqual(await report.lanes(".lane.selected"), ["core tail"]);

  // 5 to 8
  const [cause] = records[3][7].split(" ");
  assert.match(cause, /^SS_/);
  await report.view("Graph");
  await report.selectStall(3);
  assert.deepEqual(await report.redPath(), ["chain: head to tail"]);

  // 9
  await report.stallRow(3).getByText(cause, { exact: true }).click();
  assert.deepEqual(await report.redPath(), ["feed: source to head"]);
  const [selected] = await report.rows(".stalls .row.selected");
  assert.deepEqual(
    selected,
    withoutFull(report.csv("stream_stalls.csv")).find(([name]) => name === cause),
  );
});
