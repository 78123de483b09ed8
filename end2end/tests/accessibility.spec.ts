import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { SCREENS, show } from "../screens.js";
import { NARROW, expect, test } from "./fixtures.js";

for (const theme of ["dark", "light"]) {
  for (const [width, viewport] of Object.entries({ wide: { width: 1280, height: 720 }, narrow: NARROW })) {
    test(`axe finds nothing on any screen: ${theme}, ${width}`, async ({ demo: page }) => {
      test.slow();
      await page.setViewportSize(viewport);
      if (theme === "light") await page.keyboard.press("t");
      for (const screen of SCREENS) {
        await show(page, screen);
        const { violations } = await new AxeBuilder({ page }).include(screen === SCREENS[0] ? "html" : screen.part).setLegacyMode().analyze();
        const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
        expect.soft(found, screen.name).toEqual([]);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);
      }
    });
  }
}

/** The lowest contrast of any text on glass, from the pixels, since axe cannot see through a blur. */
async function lowestContrast(page: Page) {
  const onGlass = ".sidebar :is(h3, small, .grow), .title, .menu-title, .clock";
  const setFill = (fill: string) => page.locator(onGlass).evaluateAll((labels, fill) => labels.forEach((label) => label.style.setProperty("-webkit-text-fill-color", fill)), fill);
  await setFill("transparent");
  const picture = [...(await page.screenshot({ type: "jpeg", quality: 90 }))];
  await setFill("");
  return page.locator(onGlass).evaluateAll(async (labels, bytes) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d")!;
    canvas.drawImage(image, 0, 0);
    const ratios = labels.map((label) => {
      const { x, y, width, height } = label.getBoundingClientRect();
      const colours = [getComputedStyle(label).color.match(/\d+/g)!.map(Number), [...canvas.getImageData(x + width * 0.8, y + height / 2, 1, 1).data]];
      const [one, other] = colours.map((colour) => [0.2126, 0.7152, 0.0722].reduce((sum, weight, channel) => sum + weight * ((colour[channel] / 255 + 0.055) / 1.055) ** 2.4, 0.05));
      return height ? Math.max(one / other, other / one) : 21;
    });
    return Math.min(...ratios);
  }, picture);
}

test("text on glass keeps its contrast over the brightest and the darkest wallpapers", async ({ demo: page }) => {
  await page.setViewportSize({ width: 1100, height: 900 });
  for (const [theme, wallpapers] of Object.entries({ dark: ["mint", "forest", "dunes", "lavender"], light: ["midnight", "aurora"] })) {
    for (const wallpaper of wallpapers) {
      await page.locator("html").evaluate((root, look) => Object.assign(root.dataset, look) && undefined, { theme, wallpaper });
      await page.locator(".wallpaper").evaluate(async (element) => {
        const [, src] = getComputedStyle(element).backgroundImage.split('"');
        if (src) await Object.assign(new Image(), { src }).decode();
      });
      expect.soft(await lowestContrast(page), `${theme} on ${wallpaper}`).toBeGreaterThanOrEqual(4.5);
    }
  }
});
