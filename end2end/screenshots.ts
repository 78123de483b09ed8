// Photographs every screen of the demo into the folder given as the argument.

import { chromium } from "@playwright/test";
import { Relay, launchOptions } from "./relay.js";

const folder = process.argv[2] ?? "test-results/screenshots";
const LOOKS = [
  { lang: "en", theme: "dark", width: 1440, height: 960 },
  { lang: "ko", theme: "light", width: 1440, height: 960 },
  { lang: "ko", theme: "dark", width: 390, height: 844 },
  { lang: "en", theme: "light", width: 390, height: 844 },
];

const browser = await chromium.launch(launchOptions);
for (const { lang, theme, width, height } of LOOKS) {
  const relay = new Relay();
  relay.env.RELAY_LANG = lang;
  const page = await browser.newPage({ viewport: { width, height }, deviceScaleFactor: Number(process.env.SCALE ?? 1), timezoneId: "UTC" });
  await page.goto(await relay.start("demo"));
  await page.waitForSelector("html[data-ready]", { state: "attached" });
  if (theme === "light") await page.keyboard.press("t");
  const screens: Record<string, () => Promise<unknown>> = {
    list: () => page.mouse.move(0, 200),
    detail: () => page.locator(".row").first().click(),
    history: () => page.getByRole("tab").nth(1).click(),
    links: () => page.getByRole("tab").nth(2).click(),
    guide: () => page.keyboard.press("2"),
    commands: () => page.keyboard.press("3"),
    settings: () => page.keyboard.press("4"),
    menu: () => page.getByRole("menuitem").nth(1).click(),
    palette: () => page.keyboard.press("Escape").then(() => page.keyboard.press("Control+k")),
  };
  for (const [name, show] of Object.entries(screens)) {
    await show();
    await page.waitForTimeout(600);
    await page.screenshot({ path: `${folder}/${lang}-${theme}-${width}-${name}.png` });
  }
  await page.close();
  await relay.dispose();
}
await browser.close();
