// The desktop's targets, measured in headless Chromium on Linux.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import { Relay, launchOptions } from "./relay.js";

const SESSIONS = 20_000;
const IDLE_SECONDS = 20;
const quantile = (values: number[], share: number): string => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)].toFixed(1);

/** Four sessions made by hooks (a limit, its taker, one that waits, one finished), copied over 25 days and 40 projects. */
function filled(size: number): Relay {
  const [source, relay] = [new Relay(), new Relay()];
  source.hitLimit("copy-a", "로그인 리다이렉트를 고치고 테스트를 돌려 줘");
  source.write("continue", "copy-a", "--provider=openai", "--agent=codex", "--session-id=copy-b", "--summary=The redirect is fixed.");
  source.hitLimit("copy-c", "Retry failed webhooks with a growing delay");
  source.record("copy-d", "Tax is rounded once, on the total.");
  const originals = source.run(["export"]);
  void source.dispose();
  const copies = Array.from({ length: size / 4 }, (_, number) =>
    originals
      .replaceAll(/"copy-(\w)"/g, `"$1${number}"`)
      .replaceAll(/("(?:ses|upd)_[\da-f-]{30})[\da-f]{6}/g, `$1${number.toString(16).padStart(6, "0")}`)
      .replaceAll(source.project, `/code/project-${number % 40}`)
      .replaceAll(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (time) => new Date(Date.parse(time) - (number * 100 * 86_400_000) / size).toISOString()),
  );
  writeFileSync(join(relay.home, "sessions.jsonl"), copies.join(""));
  relay.run(["import", join(relay.home, "sessions.jsonl")]);
  return relay;
}

const relay = filled(SESSIONS);
const browser = await chromium.launch(launchOptions);
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
await page.goto(await relay.start("web"));
await page.waitForSelector("html[data-ready]", { state: "attached" });
console.log(`The list: ${await page.locator(".pager").innerText()}.`);

const sent = await page.evaluate(() => {
  const files = performance.getEntriesByType("resource") as PerformanceResourceTiming[];
  const sizes = new Map(files.filter(({ name }) => /\.(js|wasm)$/.test(name)).map((file) => [file.name, file.encodedBodySize]));
  return [...sizes.values()].reduce((sum, size) => sum + size);
});
console.log(`WASM and JS as sent: ${(sent / 1000).toFixed(0)} KB (target 520).`);

const [loads, returns]: number[][] = [[], []];
for (let round = 0; round < 15; round++) {
  await page.reload();
  await page.waitForSelector("html[data-ready] .week", { state: "attached" });
  const painted = await page.waitForFunction(() => performance.getEntriesByName("first-contentful-paint")[0]?.startTime);
  loads.push(await painted.jsonValue());
  await page.locator(".row").first().click();
  await page.waitForSelector(".facts");
  await sleep(200);
  returns.push(
    await page.evaluate<number>(`new Promise((done) => {
      const started = performance.now();
      const look = () => document.querySelector(".task") && document.querySelector(".week") ? setTimeout(() => done(performance.now() - started)) : requestAnimationFrame(look);
      document.querySelector(".filter").click();
      requestAnimationFrame(look);
    })`),
  );
}
console.log(`Today, from a click to its frame: median ${quantile(returns, 0.5)} ms, worst ${quantile(returns, 1)} ms (target 200).`);
console.log(`Today, from a reload to the first paint: median ${quantile(loads, 0.5)} ms, worst ${quantile(loads, 1)} ms.`);

const delays: number[] = [];
for (let round = 0; round < 30; round++) {
  await sleep(300 + round * 7);
  const seen = page.evaluate(`new Promise((done) => new MutationObserver(() => {
    if (document.querySelector(".row").textContent.includes("Write ${round}.")) requestAnimationFrame(() => done(Date.now()));
  }).observe(document.querySelector(".rows"), { childList: true, characterData: true, subtree: true }))`);
  await sleep(50);
  const started = Date.now();
  relay.write("update", `--session-id=d${round}`, `--summary=Write ${round}.`);
  delays.push(((await seen) as number) - started);
}
console.log(`From starting a CLI write to its frame: median ${quantile(delays, 0.5)} ms, worst ${quantile(delays, 1)} ms (target 150).`);

const bar = (await page.locator(".titlebar").boundingBox())!;
await page.mouse.move(bar.x + 300, bar.y + 15);
await page.mouse.down();
await page.mouse.move(bar.x + 310, bar.y + 20, { steps: 10 });
const frames = page.evaluate(`(async () => {
  const times = [];
  while (times.length <= 240) times.push(await new Promise(requestAnimationFrame));
  return times.slice(1).map((time, index) => time - times[index]);
})()`);
let isDone = false;
void frames.then(() => (isDone = true));
for (let step = 0; !isDone; step++) await page.mouse.move(bar.x + 300 + Math.sin(step / 15) * 90, bar.y + 50 + Math.cos(step / 15) * 40);
await page.mouse.up();
const gaps = (await frames) as number[];
const rate = (1000 * gaps.length) / gaps.reduce((sum, gap) => sum + gap);
console.log(`Dragging: ${rate.toFixed(1)} frames a second, 95% of them within ${quantile(gaps, 0.95)} ms (target 60).`);

const own = (file: string): string => readFileSync(`/proc/${relay.server!.pid}/${file}`, "utf8");
const ticks = (): number => own("stat").split(" ").slice(13, 15).reduce((sum, field) => sum + Number(field), 0);
for (const watching of ["a page open", "no page open"]) {
  const before = ticks();
  await sleep(IDLE_SECONDS * 1000);
  const megabytes = Number(/VmRSS:\s*(\d+)/.exec(own("status"))![1]) / 1024;
  console.log(`Idle server, ${watching}: ${megabytes.toFixed(1)} MB (target 20), ${((ticks() - before) / IDLE_SECONDS).toFixed(2)}% of a core.`);
  await page.close();
  await sleep(1000);
}
await browser.close();
await relay.dispose();
