// Prints how long the live page takes from a drop to its new figures, for the benchmarks.
//   node measure_drop.js ROUNDS DESIGN

import { launch, LivePage, serve } from "./support.js";

const [rounds, design] = process.argv.slice(2);
const browser = await launch();
const { server, url } = await serve("serve", design);
const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
page.setDefaultTimeout(120_000);
await page.goto(url);
const live = new LivePage(page);
await live.settled();

/** Carries some buffer to a legal bank that it has not been dropped on before. */
async function carryToANewPlace(tried) {
  for (const grip of await page.locator(".maps [data-grip]").all()) {
    const name = await grip.getAttribute("data-grip");
    await grip.focus();
    await page.keyboard.press("Enter");
    await page.locator(".target:is(.legal, .illegal)").first().waitFor();
    for (const target of await page.locator(".target.legal:not(.aimed)").all()) {
      const place = `${name} ${await target.getAttribute("data-target")}`;
      if (tried.has(place)) continue;
      tried.add(place);
      return target;
    }
    await page.keyboard.press("Escape");
  }
  throw new Error("no buffer has another place");
}

const tried = new Set();
const times = [];
for (let round = 0; round < Number(rounds); round++) {
  const target = await carryToANewPlace(tried);
  const milliseconds = await target.evaluate(async (place) => {
    const start = performance.now();
    place.click();
    const isShown = () =>
      document.querySelector('[aria-label="Your edits"] li') &&
      document.querySelector(".figures:not(.stale)");
    while (!isShown()) {
      if (performance.now() - start > 20_000) throw new Error("the drop has changed nothing");
      await new Promise(requestAnimationFrame);
    }
    return performance.now() - start;
  });
  times.push(milliseconds);
  await live.press("Undo");
  await live.settled(0);
}
console.log(JSON.stringify(times));
server.kill();
await browser.close();
