// Photographs every screen of the demo into the folder given as the argument. A second argument
// keeps only the looks whose name has it, such as "ko" or "1280".

import { chromium } from "@playwright/test";
import { Relay, launchOptions } from "./relay.js";
import { SCREENS, show } from "./screens.js";

const [folder = "test-results/screenshots", wanted = ""] = process.argv.slice(2);
const LOOKS = [
  { lang: "en", theme: "dark", width: 1280, height: 720 },
  { lang: "ko", theme: "light", width: 1280, height: 720 },
  { lang: "ko", theme: "dark", width: 390, height: 844 },
  { lang: "en", theme: "light", width: 390, height: 844 },
  // The pictures in the docs.
  { lang: "en", theme: "dark", width: 1440, height: 1000 },
  { lang: "ko", theme: "light", width: 1440, height: 1000 },
];

const browser = await chromium.launch(launchOptions);
for (const { lang, theme, width, height } of LOOKS) {
  const look = `${lang}-${theme}-${width}`;
  if (!look.includes(wanted)) continue;
  const relay = new Relay();
  relay.env.RELAY_LANG = lang;
  const page = await browser.newPage({ viewport: { width, height }, deviceScaleFactor: Number(process.env.SCALE ?? 1), timezoneId: "UTC" });
  try {
    await page.goto(await relay.start("demo"));
    await page.waitForSelector("html[data-ready]", { state: "attached" });
    if (theme === "light") await page.keyboard.press("t");
    for (const screen of SCREENS) {
      await show(page, screen);
      await page.screenshot({ path: `${folder}/${look}-${screen.name}.png` });
    }
  } finally {
    await page.close();
    await relay.dispose();
  }
}
await browser.close();
