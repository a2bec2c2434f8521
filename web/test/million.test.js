import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root, useBrowser } from "./support.js";

const { open, write } = useBrowser();

test("a page of a million stalls has them all, and says what detail it lacks", async (t) => {
  const generator = join(root, "testbench/bench/busy_array.py");
  const design = write("cores.json", execFileSync("python3", [generator, "cores"]));
  const report = await open(t, "run", design, "--set", "iterations=2");
  assert.ok(statSync(join(report.out, "report.html")).size < 20e6);

  await report.view("Events");
  for (let rank = 0; rank < 50; rank++) {
    await report.choose("Conflict", String(rank));
    const [conflict] = await report.rows(".events tr.selected.conflict");
    assert.ok(conflict[8].includes(report.summary.conflicts[rank].buffers[0]));
  }

  assert.deepEqual(await report.texts(".stalls [role=status]"), ["1,000,000 of 1,000,000 stalls"]);
  // Half the cores stall in each of 4,096 passes of two calls.
  assert.match((await report.texts(".stalls .notice"))[0], /638,400 of the cores' 1,638,400/);
  await report.page.getByRole("grid").press("End");
  const last = (await report.stallRows()).at(-1);
  assert.equal(last[0], "MS_1000000");
  assert.ok(report.file("memory_stalls.csv").endsWith(`,${last[7]},${last[8]},\n`));

  // The rows in sight are reused as the table scrolls, and must act for the stalls they now show.
  await report.page.getByRole("grid").press("PageUp");
  await report.page.getByRole("grid").press("PageUp");
  const link = report.stallRow(3).getByRole("link").first();
  const stall = await link.textContent();
  assert.match(await link.getAttribute("href"), new RegExp(`stall=${stall}(&|$)`));
  await report.selectStall(3);
  assert.deepEqual(await report.texts(".stalls .row.selected > :first-child"), [stall]);

  const [option] = await report.texts(".scrolls .notice code");
  const again = await open(t, "run", design, "--set", "iterations=2", ...option.split(" "));
  await again.page.goto(`${again.page.url().split("#")[0]}#view=events&stall=MS_1000000`);
  await again.page.locator(".events").waitFor();
  assert.equal((await again.rows(".events tr.selected"))[0][1], last[3]);
});
