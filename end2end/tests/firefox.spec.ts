// Playwright drives only its own build of Firefox, so the system's is driven over WebDriver BiDi.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { FIREFOX, Relay } from "../relay.js";

test("Firefox hydrates, goes back, copies and keeps a photo", async () => {
  test.skip(!FIREFOX, "Firefox is not installed");
  test.slow();
  const relay = new Relay();
  const extraPrefsFirefox = { "dom.events.testing.asyncClipboard": true };
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: FIREFOX, env: relay.env, extraPrefsFirefox, timeout: 120_000 });
  try {
    const [page, problems] = [await browser.newPage(), [] as string[]];
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(String(error)));
    page.setDefaultTimeout(90_000);
    const text = (selector: string) => page.evaluate((selector) => document.querySelector(selector)?.textContent, selector);
    const wallpaper = () => page.$eval(".wallpaper", (element) => getComputedStyle(element).backgroundImage);
    await page.setViewport({ width: 1280, height: 720 });
    await page.goto(await relay.start("demo"));
    await page.waitForSelector("html[data-ready] .week line");

    await page.click(".row");
    await expect.poll(() => text(".heading h3")).toBe("Sign in with a passkey");
    await page.type("#search", "runbook");
    await expect.poll(() => text(".heading h3")).toBe("Database restore runbook");
    await page.evaluate(() => history.back());
    await expect.poll(() => text(".heading h3")).toBe("Sign in with a passkey");
    await page.waitForSelector("#search:not(:focus)");

    await page.keyboard.press("h");
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain("Keep the return address in Safari");

    const photo = join(relay.home, "photo.png");
    writeFileSync(photo, await page.screenshot());
    await page.keyboard.press("4");
    await (await page.waitForSelector("input[type=file]"))!.uploadFile(photo);
    await expect.poll(wallpaper).toContain("blob:");
    await page.reload();
    await page.waitForSelector("html[data-ready] #window-settings.front .photo");
    expect(await wallpaper()).toContain("blob:");
    expect(await text(".heading h3")).toBe("Sign in with a passkey");
    // Firefox reports the change stream that a reload breaks off.
    expect(problems.filter((problem) => !problem.includes("/api/v1/events"))).toEqual([]);
  } finally {
    await browser.close();
    await relay.dispose();
  }
});
