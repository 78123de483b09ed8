import type { Locator, Page } from "@playwright/test";
import { button, expect, expectFocusIn, heading, launch, open, test, visit, windowOf } from "./fixtures.js";

async function drag(page: Page, handle: Locator, dx: number, dy: number) {
  const box = (await handle.boundingBox())!;
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + dx, y + dy, { steps: 3 });
  await page.mouse.up();
}

test("a window is dragged, resized and remembered", async ({ demo: page }) => {
  const guide = await launch(page, "Guide");
  const first = (await guide.boundingBox())!;
  await drag(page, guide.locator(".titlebar"), 400, 40);
  await drag(page, guide.locator("[data-edge=se]"), -100, -200);
  await drag(page, guide.locator("[data-edge=w]"), 30, 0);
  const moved = { x: first.x + 430, y: first.y + 40, width: first.width - 130, height: first.height - 200 };
  expect(await guide.boundingBox()).toEqual(moved);
  await visit(page);
  await expect.poll(() => guide.boundingBox()).toEqual(moved);
  await button(await launch(page, "Settings"), "Reset Window Layout").click();
  await expect.poll(() => guide.boundingBox()).toEqual(first);
});

test("a smaller browser keeps windows in view, and the Dock fetches one from over the edge", async ({ demo: page }) => {
  const guide = await launch(page, "Guide");
  await drag(page, guide.locator(".titlebar"), 780, 300);
  await expect(guide).not.toBeInViewport({ ratio: 0.6 });
  const left = await guide.boundingBox();
  await page.setViewportSize({ width: 800, height: 500 });
  for (const name of ["Guide", "Sessions"]) await expect(windowOf(page, name)).toBeInViewport({ ratio: 1 });
  await page.setViewportSize({ width: 1440, height: 900 });
  await expect.poll(() => guide.boundingBox()).toEqual(left);
  await launch(page, "Guide");
  await expect(guide).toBeInViewport({ ratio: 1 });
});

test("a reload keeps the windows' order, and a link brings Sessions to the front", async ({ demo: page }) => {
  await open(page, "Passkey routes");
  await launch(page, "Guide");
  await page.reload();
  await expect(page.locator("[data-ready] .window.front")).toHaveAccessibleName("Guide");
  await expect(heading(page)).toHaveText("Passkey routes");
  await visit(page, new URL("/sessions?q=runbook", page.url()).href);
  await expect(page.locator(".window.front")).toHaveAccessibleName("Sessions");
});

test("each tab keeps its own layout", async ({ demo: page, context }) => {
  await launch(page, "Guide");
  const second = await context.newPage();
  await visit(second, page.url());
  await button(windowOf(second, "Guide"), "Close Window").click();
  await launch(second, "Settings");
  await page.bringToFront();
  await page.reload();
  await expect(page.locator("[data-ready] .dock .running")).toHaveText(["Sessions", "Guide"]);
});

test("windows stack, minimise, maximise and close", async ({ demo: page }) => {
  const [sessions, guide] = [windowOf(page, "Sessions"), await launch(page, "Guide")];
  await sessions.locator(".titlebar").click({ position: { x: 1100, y: 15 } });
  await expect(sessions).toHaveCSS("z-index", "2");
  await button(sessions, "Minimise").click();
  await expect(sessions).toBeHidden();
  await expectFocusIn(guide);
  await guide.locator(".titlebar").dblclick();
  await expect.poll(async () => (await guide.boundingBox())!.width).toBe(1428);
  await button(guide, "Maximise or Restore").click();
  await expect.poll(async () => (await guide.boundingBox())!.width).toBe(720);
  await button(guide, "Close Window").click();
  await expect(page.locator(".dock .running")).toHaveText(["Sessions"]);
  await expect(await launch(page, "Sessions")).toBeVisible();
});

test("the Dock magnifies, unless motion is reduced", async ({ demo: page }) => {
  const icon = button(page.locator(".dock"), "Guide");
  await icon.hover();
  await expect(icon).toHaveCSS("width", "90px");
  await page.emulateMedia({ reducedMotion: "reduce" });
  await expect(icon).toHaveCSS("width", "60px");
  await expect(await launch(page, "Guide")).toHaveCSS("animation-name", "none");
});

test("menus work by pointer and by keys", async ({ demo: page }) => {
  const item = (name: string) => page.getByRole("menuitem", { name, exact: true });
  await open(page, "Passkey routes");
  await item("View").click();
  await item("Relay").hover();
  await item("Change Wallpaper…").click();
  await expect(page.getByLabel("Day and Night")).toBeFocused();
  await item("Relay").focus();
  for (const key of ["ArrowRight", "ArrowRight", "ArrowDown"]) await page.keyboard.press(key);
  await expect(item("Overview")).toBeFocused();
  for (const key of ["End", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await expect(page.locator("html")).toHaveAttribute("data-theme", "light");
  await item("Help").click();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("menu")).toHaveCount(0);
  await expect(page.locator(".clock")).toHaveText(/^\w{3} \w{3} \d+\s+\d\d:\d\d$/);
});
