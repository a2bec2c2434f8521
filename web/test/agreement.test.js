// The page shows the terminal's figures, leaves nothing out in silence, and keeps the user's place.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { useBrowser } from "./support.js";

const { open, run, visit, write } = useBrowser();
const lesson = (name) => `configs/lessons/${name}/design.yaml`;
const CASCADE = "testbench/cases/cascade_behind_stream.yaml";
const status = async (report) => (await report.texts(".stalls [role=status]"))[0];
const link = (report, name) => report.page.getByRole("link", { name, exact: true }).first();
const text = async (report, selector = "main") => (await report.texts(selector)).join("\n");

/** Sixty kernels that stall, and one that is slowest and does not. */
const MANY = `device: vek280
iterations: 1
allocator: packed
functions:
  f:
    params: {slow: 0}
    ports: {a: {kind: table, bytes: 2048, circular: true}, b: {kind: table, bytes: 2048, circular: true}}
    program: [{loop: 4000, if: $(!slow), do: [load a; load b]}, {if: $(slow), do: [nop 9000]}]
kernels:
  k$(i): {for: {i: 60}, function: f, tile: [$(i / 8), $(i % 8)]}
  slowest: {function: f, tile: [20, 0], args: {slow: 1}}
`;

test("throughput and DDR ports are the terminal's", async (t) => {
  const iron = await open(t, "run", "iron_matmul.mlir");
  const rate = iron.summary.mb_per_s.toLocaleString("en-US", { maximumFractionDigits: 1 });
  assert.equal(await text(iron, '[aria-label="Throughput"] strong'), `${rate} MB/s`);
  const report = await open(t, "run", "unroll");
  await report.view("DDR");
  const [[, ...figures]] = await report.rows('[aria-label="DDR ports"] tbody tr');
  assert.deepEqual(figures.slice(0, 4), ["15555", "0", "100", "1077"]);
});

test("a share, a party and a filter mean the same in every view", async (t) => {
  const report = await open(t, "run", "system_memory");
  const [, share] = (await text(report)).match(/loses (\d+) % of its time on locks/);
  assert.match(await text(report, '[aria-label="Conflicts"]'), /static amp\.offsets/);
  await report.view("Performance Metrics");
  const [row] = await report.rows("tbody tr");
  assert.equal(Math.round(row.at(-1)), Number(share));
  await report.view("Stalls");
  const count = async (filter) => {
    await report.page.getByRole("searchbox").fill(filter);
    return parseInt(await status(report));
  };
  const csv = report.csv("memory_stalls.csv");
  const showing = (word) => csv.filter((cells) => cells.join(" ").includes(word)).length;
  for (const word of ["456000", "800", "MS_"]) assert.equal(await count(word), showing(word), word);
  assert.equal(await count("amp.offsets"), csv.length - showing("system1+32"));
  await count("");
  await report.page.evaluate(() => (location.hash = "view=stalls&net=x&only=1"));
  await report.page.getByText(/^0 of \d+ stalls/).waitFor();
});

test("a hang's red path leads to the branch that holds the broadcast up", async (t) => {
  const report = await open(t, "run", "iron_hang.mlir");
  const [name] = report
    .csv("lock_stalls.csv")
    .findLast((cells) => cells.includes("core_0_2.S2MM0"));
  await report.page.evaluate((stall) => (location.hash = `view=graph&stall=${stall}`), name);
  await report.page.locator(".node.stalled").first().waitFor();
  assert.match((await report.redPath()).join("\n"), /to rows_1_cons/);
});

test("sorting takes in all rows, and the rest are counted", async (t) => {
  const report = await open(
    t,
    "run",
    write("many.yaml", MANY),
    "--trial-runs=0",
    "--max-records=99",
    "--window=0:200",
  );
  await report.press("Cycles a call");
  assert.equal((await report.rows('table[aria-label="Kernels"] tbody tr'))[0][0], "slowest");
  assert.match(await text(report, 'table[aria-label="Kernels"] caption'), /50 of 61 rows/);
  await report.view("Stepper");
  await report.page.evaluate(() => (location.hash = "view=stepper&tile=[0,0]&cycle=197"));
  for (let press = 0; press < 3; press++) await report.press("Next conflict");
  assert.match(await text(report), /run again with --window \d+:\d+/);
  assert.match(await text(report), /The order of turns: own core/);
});

test("a neighbour's conflicts show, a constraint is named, and a lesson's report has no advice", async (t) => {
  const three = await open(t, "run", lesson("02-round-robin"));
  await three.view("Array");
  await three.page.getByRole("button", { name: "[24,2]" }).click();
  assert.match(await text(three, "aside"), /north against/);
  assert.match(
    await text(await open(t, "run", lesson("03-physical-banks"))),
    /'together' constraint/,
  );
  const page = await visit(t, join(run("learn"), "01-two-loads.report.html"));
  await page.locator(".card").first().waitFor();
  assert.equal(await page.locator(".advice").count(), 0);
});

test("Side by Side lists every move, and marks a rise from 0", async (t) => {
  const away = write(
    "away.yaml",
    "place: {k.a: {tile: [24, 1], bank: 1}, k.b: {tile: [24, 1], bank: 1}}",
  );
  const report = await open(
    t,
    "compare",
    lesson("01-two-loads"),
    away,
    "--with",
    write("apart.yaml", "place: {k.b: {bank: 1}}"),
  );
  assert.deepEqual(
    (await report.rows('[aria-label="Moves"] tbody tr')).map(([name]) => name).slice(0, 2),
    ["k.a", "k.b"],
  );
  assert.match(await text(report), /Memory stall cycles64▲ from 0/);
  await link(report, "[24,1] bank 1, 0x2000").click();
  assert.equal(await report.page.getByRole("combobox", { name: "Tile" }).inputValue(), "[24,1]");
});

test("check has its findings first, with links; Program names the kind of a wait", async (t) => {
  const check = await open(t, "check", "vector_add");
  assert.equal((await check.texts("h2"))[0], "Findings");
  await check.page
    .getByRole("region", { name: "Findings" })
    .getByRole("link", { name: "Tile [24,0]" })
    .first()
    .click();
  assert.equal(await check.page.locator(".chosen").count(), 1);
  const report = await open(t, "run", CASCADE);
  await report.view("Program");
  await report.choose("Kernel", "tail");
  assert.match(await text(report), /[\d,]+ cascade/);
});

test("a reload keeps the zoom, the order, the filters and the theme", async (t) => {
  const report = await open(t, "run", "system_memory");
  await report.view("Graph");
  await report.press("Zoom in");
  await report.press("Duration (ps)");
  await report.selectStall(0);
  await report.page.getByLabel("Only the selection").check();
  await report.press("Dark");
  const view = async () => [
    (await report.page.locator(".drawing > g").getAttribute("transform")).replace(/[\d.]+/g, (n) =>
      Math.round(n),
    ),
    await report.page.locator("html").getAttribute("data-theme"),
    await report.stallRows(),
  ];
  const before = await view();
  await report.page.reload();
  await report.stallRow(0).waitFor();
  assert.deepEqual(await view(), before);
});

test("the stall table and the trace follow the selection, and Back returns", async (t) => {
  const report = await open(t, "run", CASCADE);
  await report.page.setViewportSize({ width: 1280, height: 900 });
  await report.view("Performance Metrics");
  await report.choose("Metric", "cascade");
  await link(report, "Tile [25,0]").click();
  await report.page.keyboard.press("4");
  assert.match((await report.stallRows())[0][0], /^CS_/);
  const whole = await report.traceRange();
  await report.page.keyboard.press("+");
  assert.notDeepEqual(await report.traceRange(), whole);
  assert.ok(
    await report.page.locator(".sideways").evaluate((one) => one.scrollWidth <= one.clientWidth),
  );

  await report.page.getByRole("searchbox").fill("tail");
  const [name, ...cells] = (await report.stallRows()).find((row) =>
    row.some((cell) => /^SS_/.test(cell)),
  );
  const [related] = cells.find((cell) => /^SS_/.test(cell)).split(" ");
  await link(report, name).click();
  await report.page.locator(".row.selected").getByRole("link", { name: related }).click();
  assert.equal((await report.rows(".row.selected"))[0][0], related);
  await report.page.goBack();
  await report.page.locator(".row.selected", { hasText: name }).waitFor();
  await report.press("Clear All Filters");
  assert.equal(await report.page.getByRole("searchbox").inputValue(), "");
});

test("every view fits a phone", async (t) => {
  const report = await open(t, "run", "system_memory");
  await report.page.setViewportSize({ width: 390, height: 800 });
  for (const name of await report.texts("[role=tab]")) {
    await report.view(name);
    assert.equal(await report.page.evaluate(() => document.documentElement.scrollWidth), 390, name);
  }
  await report.view("Array");
  assert.equal((await report.page.locator(".drawing").boundingBox()).width, 390);
});
