import type { Page } from "@playwright/test";
import { button, expect, heading, launch, test, visit, windowOf } from "./fixtures.js";

const wallpaper = (page: Page) => page.locator(".wallpaper");

async function picture(page: Page, name: string, mimeType: string, width = 64, height = 40) {
  const url = await page.evaluate(
    ([type, width, height]) => {
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      canvas.getContext("2d")!.fillRect(0, 0, width, height);
      return canvas.toDataURL(type);
    },
    [mimeType, width, height] as const,
  );
  return { name, mimeType, buffer: Buffer.from(url.split(",")[1], "base64") };
}

function wallpaperSize(page: Page) {
  return wallpaper(page).evaluate(async (element) => {
    const image = Object.assign(new Image(), { src: getComputedStyle(element).backgroundImage.split('"')[1] });
    await image.decode();
    return [image.naturalWidth, image.naturalHeight];
  });
}

test("the theme is dark at first, can follow the system, and is right before the bundle loads", async ({ demo: page }) => {
  const root = page.locator("html");
  await expect(wallpaper(page)).toHaveCSS("background-image", /night/);
  await (await launch(page, "Settings")).getByLabel("System", { exact: true }).check();
  await expect(wallpaper(page)).toHaveCSS("background-image", /day/);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(root).toHaveAttribute("data-theme", "dark");
  await button(page, "Switch Light or Dark").click();
  await expect(page.getByLabel("Light", { exact: true })).toBeChecked();
  await page.route("**/start.js", (route) => route.fulfill({ contentType: "text/javascript", body: "" }));
  await page.reload();
  await expect(root).toHaveAttribute("data-theme", "light");
});

test("language and shell are remembered, and the store is described", async ({ demo: page }) => {
  const settings = await launch(page, "Settings");
  await expect(settings.locator(".facts")).toContainText(/relay\.db.*Relay \d.*Connected/);
  await settings.getByLabel("PowerShell").check();
  await settings.getByLabel("한국어").click();
  await expect(page.getByLabel("한국어")).toBeFocused();
  await expect(page.getByRole("tab").first()).toHaveText("개요");
  await visit(page);
  await expect(page.locator("html")).toHaveAttribute("lang", "ko");
  await expect(page.locator(".row time").first()).toHaveText(/분 전/);
  await expect(windowOf(page, "설정").getByLabel("PowerShell")).toBeChecked();
  await expect(await launch(page, "가이드")).toContainText("문제 해결");
});

test("every built-in wallpaper is its own, and stays", async ({ demo: page }) => {
  const seen = new Set<string>();
  for (const choice of await (await launch(page, "Settings")).locator(".wallpapers [type=radio]").all()) {
    await choice.check();
    seen.add(await wallpaper(page).evaluate((element) => getComputedStyle(element).backgroundImage));
  }
  expect([...seen].map((image) => image.split("(")[0])).toEqual([...Array<string>(5).fill("url"), ...Array<string>(5).fill("radial-gradient")]);
  await visit(page);
  await expect(page.getByLabel("Mint")).toBeChecked();
});

test("damaged or blocked storage gives the defaults", async ({ demo: page }) => {
  const frame = { rect: { x: 2147483647, y: 0, width: -5, height: 1 }, minimised: false, zoomed: false };
  for (const text of ["{", "null", '{"theme":7,"wallpaper":{}}', JSON.stringify({ order: ["guide", "guide"], frames: Array(4).fill(frame) })]) {
    await page.evaluate((text) => ["relay.preferences", "relay.layout"].forEach((key) => localStorage.setItem(key, text)), text);
    await visit(page);
    await expect(heading(page)).toBeVisible();
    await expect(wallpaper(page)).toHaveCSS("background-image", /night/);
  }
  await page.addInitScript(() => Object.defineProperty(window, "localStorage", { get: () => { throw new Error("blocked"); } }));
  await visit(page);
  await button(page, "Switch Light or Dark").click();
  await expect(wallpaper(page)).toHaveCSS("background-image", /day/);
});

test("photos are scaled, turned upright, kept and removed, and bad ones stop no others", async ({ demo: page }) => {
  const settings = await launch(page, "Settings");
  const turned = await picture(page, "turned.jpg", "image/jpeg", 4000, 2000);
  // An EXIF block whose only entry says that the camera was held on its side.
  const exif = Buffer.from("ffe100224578696600004d4d002a00000008000101120003000000010006000000000000", "hex");
  turned.buffer = Buffer.concat([turned.buffer.subarray(0, 2), exif, turned.buffer.subarray(2)]);
  await settings.locator("[type=file]").setInputFiles([
    { name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("text") },
    await picture(page, "small.webp", "image/webp"),
    { name: "broken.png", mimeType: "image/png", buffer: Buffer.from("not a picture") },
    { name: "huge.jpg", mimeType: "image/jpeg", buffer: Buffer.alloc((25 << 20) + 1) },
    turned,
  ]);
  await expect(settings.locator(".problems p")).toHaveText([/notes.txt: only JPG/, /broken.png: it is damaged/, /huge.jpg: it is larger/]);
  await expect(settings.getByRole("radio", { name: "turned.jpg" })).toBeChecked();
  await visit(page);
  await expect(wallpaper(page)).toHaveCSS("background-image", /blob:/);
  expect(await wallpaperSize(page)).toEqual([1280, 2560]);
  await button(settings, "Remove turned.jpg").click();
  await expect(wallpaper(page)).toHaveCSS("background-image", /night/);
  await visit(page);
  await expect(settings.locator(".photo")).toHaveText(["small.webp"]);
});

test("the twenty-first photo and full storage each get a message", async ({ demo: page, relay }) => {
  const settings = await launch(page, "Settings");
  const photo = await picture(page, "photo.png", "image/png");
  const storage = await page.context().newCDPSession(page);
  await storage.send("Storage.overrideQuotaForOrigin", { origin: relay.url, quotaSize: 1 });
  await visit(page);
  await settings.locator("[type=file]").setInputFiles(photo);
  await expect(settings.locator(".problems")).toContainText("storage is full");
  await storage.send("Storage.overrideQuotaForOrigin", { origin: relay.url });
  await settings.locator("[type=file]").setInputFiles(Array<typeof photo>(21).fill(photo));
  await expect(settings.locator(".problems p")).toHaveText([/20 photos already/], { timeout: 60_000 });
  await expect(settings.locator(".photo")).toHaveCount(20);
});
