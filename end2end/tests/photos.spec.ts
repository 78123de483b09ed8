import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { button, expect, holdBack, launch, test, visit } from "./fixtures.js";

const wallpaper = (page: Page) => page.locator(".wallpaper");

async function picture(page: Page, name: string, mimeType: string, width = 64, height = 40) {
  const url = await page.evaluate(
    ([type, width, height]) => {
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      // The lower half stays transparent.
      Object.assign(canvas.getContext("2d")!, { fillStyle: "red" }).fillRect(0, 0, width, height / 2);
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

async function add(page: Page, ...names: string[]) {
  const files = await Promise.all(names.map((name) => picture(page, name, "image/png")));
  await (await launch(page, "Settings")).locator("[type=file]").setInputFiles(files);
  await expect(page.getByRole("radio", { name: names.at(-1) })).toBeChecked();
}

test("photos are scaled, turned upright, kept and removed, and bad ones stop no others", async ({ demo: page, relay }) => {
  const settings = await launch(page, "Settings");
  const turned = await picture(page, "turned.jpg", "image/jpeg", 4000, 2000);
  // An EXIF block whose only entry says that the camera was held on its side.
  const exif = Buffer.from("ffe100224578696600004d4d002a00000008000101120003000000010006000000000000", "hex");
  turned.buffer = Buffer.concat([turned.buffer.subarray(0, 2), exif, turned.buffer.subarray(2)]);
  const files = [
    { name: "notes.txt", buffer: Buffer.from("text") },
    await picture(page, "small.webp", "image/webp"),
    { name: "broken.png", buffer: Buffer.from("not a picture") },
    { name: "huge.jpg", buffer: Buffer.alloc((25 << 20) + 1) },
    turned,
  ];
  // By path, since Playwright takes many seconds to pass 25 MB to the page as a buffer.
  for (const { name, buffer } of files) writeFileSync(join(relay.home, name), buffer);
  await settings.locator("[type=file]").setInputFiles(files.map(({ name }) => join(relay.home, name)));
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

test("another tab shows a photo that was added, and lets go of one that was removed", async ({ demo: page, context }) => {
  const other = await context.newPage();
  await visit(other, page.url());
  await page.bringToFront();
  await add(page, "a.png", "b.png");
  await expect(wallpaper(other)).toHaveCSS("background-image", /blob:/);
  expect(await wallpaperSize(other)).toEqual([64, 40]);
  await button(page, "Remove a.png").click();
  await expect(page.locator(".photo")).toHaveText(["b.png"]);
  await other.bringToFront();
  await expect((await launch(other, "Settings")).locator(".photo")).toHaveText(["b.png"]);
  await expect(wallpaper(other)).toHaveCSS("background-image", /blob:/);
});

test("what is transparent turns white, and the photo's own colour stands in for it on a reload", async ({ demo: page }) => {
  await add(page, "half.png");
  await holdBack(page, /\.wasm$/);
  await page.reload({ waitUntil: "commit" });
  // Half red and half white.
  await expect(wallpaper(page)).toHaveCSS("background-color", /^rgb\(2[45]\d, 1[123]\d, 1[123]\d\)$/);
});

test("a double click on × removes one photo", async ({ demo: page }) => {
  await add(page, "a.png", "b.png", "c.png");
  await button(page, "Remove a.png").hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await expect(page.locator(".photo").first()).toHaveText("b.png");
  }
  await visit(page);
  await expect(page.locator(".photo")).toHaveText(["b.png", "c.png"]);
});

test("a refusal comes into view on a small screen", async ({ demo: page }) => {
  await page.setViewportSize({ width: 1280, height: 680 });
  await (await launch(page, "Settings")).locator("[type=file]").setInputFiles({ name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("text") });
  await expect(page.locator(".problems p")).toBeInViewport({ ratio: 1 });
});

test("a WebP is turned as its EXIF data says, and a vast picture is called too large", async ({ demo: page }) => {
  const turned = await picture(page, "turned.webp", "image/webp");
  turned.buffer = Buffer.concat([turned.buffer, Buffer.from("EXIF\x1a\0\0\0"), Buffer.from("4d4d002a00000008000101120003000000010006000000000000", "hex")]);
  turned.buffer.writeUInt32LE(turned.buffer.length - 8, 4);
  // The flag that announces the chunk.
  turned.buffer[20] |= 8;
  const vast = await picture(page, "vast.png", "image/png");
  for (const offset of [16, 20]) vast.buffer.writeUInt32BE(30_000, offset);
  await (await launch(page, "Settings")).locator("[type=file]").setInputFiles([vast, turned]);
  await expect(page.locator(".problems p")).toHaveText([/vast.png: it is too large/]);
  await expect(wallpaper(page)).toHaveCSS("background-image", /blob:/);
  expect(await wallpaperSize(page)).toEqual([40, 64]);
});

test("a failed read does not forget the chosen photo", async ({ demo: page }) => {
  await add(page, "a.png");
  await page.addInitScript(() => {
    if (location.search === "?broken") IDBObjectStore.prototype.getAll = () => {
      document.body.dataset.failed = "yes";
      throw new Error("unreadable");
    };
  });
  const url = page.url();
  await visit(page, `${url}?broken`);
  await expect(page.locator("body[data-failed]")).toBeAttached();
  await visit(page, url);
  await expect(wallpaper(page)).toHaveCSS("background-image", /blob:/);
});

test("a refusal that comes after Settings has closed is told, and kept", async ({ demo: page }) => {
  const fail = await page.evaluateHandle(() => {
    let reject: (cause: Error) => void = () => {};
    const promise = new Promise<ImageBitmap>((_, failed) => (reject = failed));
    window.createImageBitmap = () => promise;
    return reject;
  });
  await (await launch(page, "Settings")).locator("[type=file]").setInputFiles(await picture(page, "slow.png", "image/png"));
  await page.locator("#window-settings .close").click();
  await fail.evaluate((reject) => reject(new Error("damaged")));
  await expect(page.getByRole("status")).toContainText("slow.png: it is damaged");
  await expect((await launch(page, "Settings")).locator(".problems")).toContainText("slow.png");
});
