import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { useBrowser } from "./support.js";

const PLAIN_RULE = ["--set", "hardware.conflict_holds_next_bundle=false"];

const { open, visit, run, write } = useBrowser();
const KINDS = ["memory", "stream", "cascade", "lock"];
const figureIn = (text) => parseFloat(text.replaceAll(",", ""));

async function visitEveryView(report) {
  for (const name of await report.texts("[role=tab]")) await report.view(name);
}

test("the overview and the metrics equal summary.json", async (t) => {
  const report = await open(t, "run", "gemm_cascade");
  const { summary } = report;
  const [cycles, period, latency, bottleneck] = await report.texts(".card strong");
  assert.equal(figureIn(cycles), summary.cycles);
  assert.equal(figureIn(period), Math.round(10 * summary.iteration_cycles) / 10);
  assert.equal(figureIn(latency), summary.latency_cycles);
  assert.equal(bottleneck, summary.bottleneck);
  const waits = await report.texts(".chain .wait small");
  assert.deepEqual(
    waits.map(figureIn),
    summary.causes.map((cause) => cause.cycles),
  );
  assert.equal((await report.texts(".advice > li")).length, summary.advice.length);
  assert.deepEqual(
    (await report.rows("[aria-label=Conflicts] tbody tr")).map((row) => Number(row[0])),
    summary.conflicts.slice(0, 50).map((conflict) => conflict.stall_cycles),
  );

  await report.view("Performance Metrics");
  const rows = await report.rows("table tbody tr");
  report.csv("metrics.csv").forEach((line, tile) => {
    const expected = KINDS.flatMap((_, kind) => line.slice(5 + 4 * kind, 8 + 4 * kind));
    assert.deepEqual(rows[tile].slice(3, 15).map(Number), expected.map(Number));
  });
  await report.press("Cascade Stall Count");
  const counts = Object.values(summary.kernels).map((kernel) => kernel.stall_count.cascade);
  assert.deepEqual(
    (await report.rows("table tbody tr")).map((row) => Number(row[11])),
    counts.sort((a, b) => b - a),
  );

  await report.view("Program");
  await report.choose("Kernel", "mm1");
  const bundles = await report.rows("[aria-label=Program] tbody tr");
  const sum = (column) => bundles.reduce((all, row) => all + parseInt(row[column] || 0), 0);
  assert.equal(sum(2), summary.kernels.mm1.stall_cycles.memory);
  assert.equal(sum(3), summary.kernels.mm1.stall_cycles.cascade);
});

test("a hang shows its ring of waits", async (t) => {
  const report = await open(t, "run", "hang_crossed_streams");
  assert.deepEqual(
    await report.texts("[aria-label='Ring of waits'] li"),
    report.summary.deadlock.map((wait) => wait.reason),
  );
  assert.deepEqual(await report.texts(".ring .node"), ["sender", "receiver"]);
  await visitEveryView(report);
});

test("the stall tables sort, filter and group, and hold every record", async (t) => {
  const report = await open(t, "run", "vector_add", ...PLAIN_RULE);
  await report.view("Stalls");
  for (const kind of ["lock", "dma"]) {
    await report.choose("Table", kind);
    assert.deepEqual(await report.stallRows(), report.csv(`${kind}_stalls.csv`));
  }
  await report.choose("Table", "lock");
  await report.press("Duration (ps)");
  const longest = Math.max(...report.csv("lock_stalls.csv").map((row) => row[4]));
  assert.equal(Number((await report.stallRows())[0][4]), longest);

  await report.choose("Table", "memory");
  await report.page.getByRole("grid").press("End");
  assert.deepEqual((await report.stallRows()).at(-1), report.csv("memory_stalls.csv").at(-1));
  await report.page.getByRole("searchbox").fill("PONG");
  assert.deepEqual(await report.texts(".stalls [role=status]"), ["256 of 512 stalls"]);
  await report.page.getByRole("searchbox").fill("");
  await report.page.getByLabel("Group by PC and buffers").check();
  // Each half has four calls of 64 passes, and the loop follows 8 empty bundles.
  assert.deepEqual(
    (await report.stallRows()).map((row) => row.slice(3, 8)),
    [
      ["256", "256", "128", "MG(24,0):0", "add.a.ping"],
      ["256", "256", "128", "MG(24,0):1", "add.a.pong"],
    ],
  );
});

test("a buffer is followed from view to view, and the fragment keeps it", async (t) => {
  const report = await open(t, "run", "vector_add");
  const { page } = report;
  await report.view("Array");
  const block = page.getByRole("button", { name: /^add\.b\.pong: 2,048 bytes at 0x2800/ });
  const [bank, box] = [await block.locator("..").boundingBox(), await block.boundingBox()];
  assert.deepEqual([box.height / bank.height, (box.y - bank.y) / bank.height], [0.25, 0.25]);
  await block.click();
  assert.equal((await report.rows(".row.concerned"))[0][8], "add.b.pong");
  await report.view("Graph");
  assert.deepEqual(await report.texts(".node.selected text"), ["add.b"]);
  await report.view("Trace");
  await page.reload();
  await page.locator(".lane.selected").waitFor();
  assert.deepEqual(await report.lanes(".lane.selected"), ["bank 1 add.a.pong, add.b.pong"]);
  await page.goBack();
  await page.locator(".node.selected").waitFor();
});

test("the stepper shows three cores served in turn, by keyboard alone", async (t) => {
  const report = await open(t, "run", "configs/lessons/02-round-robin/design.yaml");
  await report.page.keyboard.press("9");
  const served = [];
  for (let cycle = 0; cycle < 4; cycle++) {
    served.push((await report.texts(".arbiter li.won span"))[0]);
    assert.equal((await report.texts(".arbiter li.lost")).length, 4);
    await report.page.locator(".stepper").press("ArrowRight");
  }
  assert.deepEqual(served, ["middle", "south", "north", "middle"]);
  await report.press("Play");
  await report.page.getByText("Cycle 29").waitFor();
});

test("a list keeps the keyboard when the focused link scrolls away", async (t) => {
  const report = await open(t, "run", "gemm_cascade");
  await report.page.setViewportSize({ width: 1400, height: 600 });
  await report.view("Trace");
  // The tile has several lanes, and the second, which takes over its row, has no link to the tile.
  await report.page.locator(".lane a", { hasText: "[9,0]" }).focus();
  const focusedRow = await report.page.locator(".lane:focus-within").elementHandle();
  await report.page.locator(".scroller:has(.lane)").evaluate((list) => {
    list.scrollTop += list.querySelector(".lane").offsetHeight;
  });
  await report.page.waitForFunction((row) => !row.matches(".lane.opens"), focusedRow);
  assert.equal(await report.page.locator(".lane a:focus").count(), 1);
});

test("the DDR view draws each controller up to its peak", async (t) => {
  const report = await open(t, "run", "ddr_phases");
  await report.view("DDR");
  const { ddr } = report.summary;
  const captions = await report.texts("figcaption");
  assert.equal(captions.length, Object.keys(ddr).length);
  assert.ok(captions[0].includes(`${ddr.DDR0.read_bytes.toLocaleString("en")} bytes read`));
  const reads = (await report.texts("[aria-label=DDR0] .hover")).map((text) =>
    Number(text.match(/read ([\d.]+)/)[1]),
  );
  report
    .csv("ddr_bandwidth.csv")
    .forEach((row, at) => assert.ok(Math.abs(row[0] - reads[at]) < 0.006));
  await visitEveryView(report);
});

test("place, compare and check write pages too", async (t) => {
  const placed = await open(t, "place", "vector_add", ...PLAIN_RULE);
  const side = (name) => placed.rows(`[aria-label=${name}] > table tr`);
  assert.deepEqual((await side("after"))[1], ["MB/s", "4990.3", ""]);
  const stalls = async (name) => (await side(name)).find(([title]) => title.startsWith("Memory"));
  assert.deepEqual(await stalls("before"), ["Memory stall cycles", "512", ""]);
  assert.deepEqual(await stalls("after"), ["Memory stall cycles", "0", "▼ -100.0 %"]);
  assert.ok((await placed.texts("[aria-label=after] .block.moved")).length > 0);
  await visitEveryView(placed);

  const illegal = write(
    "illegal.yaml",
    "place: {add.b: [{address: 0x100}, {address: 0x3000}], add.a: [{address: 0}, {address: 0x2000}]}",
  );
  const compared = await open(t, "compare", "vector_add", illegal);
  assert.match((await compared.texts(".sides .notice"))[0], /overlaps/);

  const checked = await open(t, "check", "vector_add", "--with", illegal);
  assert.deepEqual(await checked.texts(".block.faulty"), ["add.a.ping", "add.b.ping"]);
  await visitEveryView(checked);
  await visitEveryView(await open(t, "check", "memory_tile"));
});

test("a name that looks like markup stays text", async (t) => {
  const name = "</script><img src=x onerror=alert(1)>";
  const design = write(
    "names.json",
    JSON.stringify({
      version: 1,
      device: "vck190",
      kernels: { [name]: { function: "copy", tile: [24, 0] } },
      io: { ["__proto__"]: { kind: "input_plio" }, "<!--<script>": { kind: "output_plio" } },
      nets: {
        "<b>": { from: "__proto__", to: `${name}.in` },
        y: { from: `${name}.out`, to: "<!--<script>" },
      },
    }),
  );
  const report = await open(t, "run", design);
  assert.ok((await report.texts("[aria-label=Kernels] a")).includes(name));
  for (const view of await report.texts("[role=tab]")) {
    await report.view(view);
    assert.equal(await report.page.locator("img, script").count(), 0);
  }
});

test("it follows the system's dark scheme, and has a switch", async (t) => {
  const file = join(run("run", "copy"), "report.html");
  const page = await visit(t, file, { colorScheme: "dark" });
  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await page.getByRole("button", { name: "Light" }).waitFor();
  assert.equal(await ground(), "rgb(20, 24, 29)");
  await page.getByRole("button", { name: "Light" }).click();
  assert.equal(await ground(), "rgb(255, 255, 255)");
});

test("the course leads from its index to a lesson and its run", async (t) => {
  const page = await visit(t, join(run("learn"), "index.html"));
  assert.equal(await page.getByRole("listitem").count(), 14);
  await page.getByText("Two loads in one bank").click();
  assert.equal(await page.getByText("The run says: 128").isVisible(), false);
  await page.getByText("Show what happened").click();
  assert.equal(await page.getByText("The run says: 128").isVisible(), true);
  await page.getByText("Explore this run").click();
  await page.getByText("k against itself").waitFor();
});

test("an MLIR design has the file's tile numbers, its hang and its blocked packets", async (t) => {
  const report = await open(t, "run", "iron_add.mlir");
  assert.deepEqual(await report.texts("[aria-label=Kernels] tbody td:nth-child(2)"), [
    "aie.tile(0, 2)",
  ]);
  await visitEveryView(report);

  const hang = await open(t, "run", "iron_hang.mlir");
  assert.deepEqual(
    await hang.texts("[aria-label='Ring of waits'] li"),
    hang.summary.deadlock.map((wait) => wait.reason),
  );
  await visitEveryView(hang);

  const packets = await open(t, "run", "testbench/cases/mlir/packets.mlir");
  assert.equal((await packets.texts("[aria-label='Blocked packets'] li")).length, 2);
  await visitEveryView(packets);
});
