// Runs the program as a user does, and opens what it wrote in headless Chromium.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, before } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const program = process.env.AIESTALL ?? join(root, "build/aiestall");

export function launch() {
  const places = process.env.PATH.split(delimiter).flatMap((folder) =>
    ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
  );
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? places.find(existsSync),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

/** Returns the folder that `--out` was given. */
export function aiestall(scratch, ...args) {
  const out = mkdtempSync(join(scratch, "out-"));
  const done = spawnSync(program, [...args, "--out", out], { encoding: "utf8", cwd: root });
  assert.ok([0, 1, 3].includes(done.status), done.stderr);
  return out;
}

/** Starts a command that serves the live page. Returns the process and its URL. */
export async function serve(...args) {
  const server = spawn(program, [...args, "-q"], {
    cwd: root,
    stdio: ["ignore", "pipe", "inherit"],
  });
  process.once("exit", () => server.kill());
  const [line] = await once(server.stdout, "data");
  return { server, url: String(line).trim() };
}

/** For a test file: a browser and a folder that last as long as its tests. */
export function useBrowser() {
  const scratch = mkdtempSync(join(tmpdir(), "aiestall-page-"));
  let browser;
  before(async () => (browser = await launch()));
  after(async () => {
    await browser.close();
    rmSync(scratch, { recursive: true });
  });

  /** The test fails on any console message, dialog or request but that for the page itself. */
  async function visit(test, file, options = {}) {
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, ...options });
    const faults = [];
    const isLive = file.startsWith("http");
    page.on("console", (message) => {
      // The browser logs each request that the server refuses, and the page then says why.
      if (!isLive || !message.text().includes("status of 422")) faults.push(message.text());
    });
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("dialog", (dialog) => faults.push(dialog.message()));
    page.on("request", (request) => {
      if (!request.isNavigationRequest() && !request.url().startsWith(file))
        faults.push(request.url());
    });
    test.after(async () => {
      await page.close();
      assert.deepEqual(faults, []);
    });
    await page.goto(isLive ? file : pathToFileURL(file).href);
    return page;
  }

  return {
    visit,
    run: (...args) => aiestall(scratch, ...args),
    write(name, text) {
      writeFileSync(join(scratch, name), text);
      return join(scratch, name);
    },
    async openLive(test, ...args) {
      const { server, url } = await serve(...args);
      const page = await visit(test, url).finally(() => test.after(() => server.kill()));
      const live = new LivePage(page);
      await (args[0] === "learn" ? page.locator(".lesson").waitFor() : live.settled());
      return live;
    },
    async open(test, ...args) {
      const out = aiestall(scratch, ...args);
      const page = await visit(test, join(out, "report.html"));
      await page.getByRole("tablist").waitFor();
      return new Report(page, out);
    },
  };
}

/** What a user does with a page, and reads off it. */
export class Report {
  constructor(page, out) {
    this.page = page;
    this.out = out;
  }

  file(name) {
    return readFileSync(join(this.out, name), "utf8");
  }

  get summary() {
    return JSON.parse(this.file("summary.json"));
  }

  /** The rows of a table under `--out`, without its heading. */
  csv(name) {
    const cells = (line) => line.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/);
    const lines = this.file(name).trimEnd().split("\n").slice(1);
    return lines.map((line) => cells(line).map((cell) => cell.replace(/^"|"$/g, "")));
  }

  view(name) {
    return this.page.getByRole("tab", { name, exact: true }).click();
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  choose(label, value) {
    return this.page.getByRole("combobox", { name: label }).selectOption(value);
  }

  texts(selector) {
    return this.page.locator(selector).allTextContents();
  }

  /** The text of each child of each match, with figures as the CSVs spell them. */
  rows(selector) {
    return this.page
      .locator(selector)
      .evaluateAll((rows) =>
        rows.map((row) =>
          [...row.children].map(({ textContent: text }) =>
            /^[\d,.]+$/.test(text) ? text.replaceAll(",", "") : text,
          ),
        ),
      );
  }

  stallRows() {
    return this.rows(".stalls .rows .row");
  }

  stallRow(position) {
    return this.page.locator(".stalls .rows .row").nth(position);
  }

  /** Clicks on its start time, which is no link. */
  selectStall(position, options) {
    return this.stallRow(position).getByRole("gridcell").nth(3).click(options);
  }

  async traceRange() {
    const [status] = await this.texts(".pane:not(.stalls) [role=status]");
    const [, from, to] = status.replaceAll(",", "").match(/Cycles (\d+) to (\d+)/);
    return [Number(from), Number(to)];
  }

  async lanes(selector = ".lane") {
    return (await this.rows(selector)).map(([, name, subject]) => `${name} ${subject}`);
  }

  /** The links of the graph that are drawn in red. */
  async redPath() {
    const links = await this.page
      .locator(".link")
      .evaluateAll((all) =>
        all.map((link) => [link.firstChild.textContent, getComputedStyle(link.children[1]).stroke]),
      );
    return links
      .filter(([, stroke]) => stroke === "rgb(209, 0, 31)")
      .map(([title]) => title)
      .sort();
  }
}

export class LivePage extends Report {
  /** Waits until it shows the whole run of the design with so many `edits`. */
  async settled(edits = 0) {
    await this.page.waitForFunction(
      (count) =>
        document.querySelector(".figures[aria-busy=false]") &&
        [undefined, count].includes(
          document.querySelector('[aria-label="Your edits"]')?.querySelectorAll("li").length,
        ),
      edits,
    );
  }

  async figure(title) {
    return (await this.texts(`.figures [aria-label="${title}"] > *`)).slice(1);
  }

  grip(name) {
    return this.page.locator(`[data-grip="${name}"]`).last();
  }

  bank(tile, bank) {
    return this.page
      .locator(".banks", { hasText: `Tile ${tile}` })
      .locator(".bank")
      .nth(bank);
  }

  /** With the mouse, and without letting go. */
  async carry(name, place) {
    await this.grip(name).hover();
    await this.page.mouse.down();
    const { x, y } = await this.grip(name).boundingBox();
    await this.page.mouse.move(x - 9, y - 9);
    await place.scrollIntoViewIfNeeded();
    const box = await place.boundingBox();
    await this.page.mouse.move(box.x + box.width / 2, box.y + box.height / 2, { steps: 3 });
    await this.page.locator(".target.aimed:is(.legal, .illegal)").waitFor();
    return (await this.texts(".carrying"))[0];
  }

  async drag(name, place) {
    await this.carry(name, place);
    await this.page.mouse.up();
  }
}
