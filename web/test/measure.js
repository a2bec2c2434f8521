// For scripts/bench. Prints, as JSON, how a page opens and scrolls: node measure.js report.html

import { pathToFileURL } from "node:url";
import { launch } from "./support.js";

const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
await page.goto(pathToFileURL(process.argv[2]).href);
await page.locator(".card").first().waitFor();
const openMs = await page.evaluate(() => performance.now());
await page.getByRole("tab", { name: "Stalls" }).click();
const frameMs = await page.evaluate(async () => {
  const frames = 120;
  const start = performance.now();
  for (let frame = 0; frame < frames; frame++) {
    document.querySelector(".scroller").scrollTop += 5000;
    await new Promise(requestAnimationFrame);
  }
  return (performance.now() - start) / frames;
});
console.log(JSON.stringify({ openMs, frameMs }));
await browser.close();
