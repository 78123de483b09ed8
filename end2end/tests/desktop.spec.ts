import { AxeBuilder } from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";
import { NARROW, NEWEST, button, copiedBy, expect, heading, launch, names, settled, test, visit, windowOf } from "./fixtures.js";

async function drag(page: Page, handle: Locator, dx: number, dy: number) {
  const box = (await handle.boundingBox())!;
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + dx, y + dy, { steps: 3 });
  await page.mouse.up();
}

test("a window is dragged, resized and remembered, and stays within reach", async ({ demo: page }) => {
  const guide = await launch(page, "Guide");
  const first = (await guide.boundingBox())!;
  await drag(page, guide.locator(".titlebar"), 400, 40);
  await drag(page, guide.locator("[data-edge=se]"), -100, -200);
  await drag(page, guide.locator("[data-edge=w]"), 30, 0);
  const moved = { x: first.x + 430, y: first.y + 40, width: first.width - 130, height: first.height - 200 };
  expect(await guide.boundingBox()).toEqual(moved);
  await visit(page);
  await expect.poll(() => guide.boundingBox()).toEqual(moved);
  await page.setViewportSize({ width: 770, height: 500 });
  await expect(button(guide, "Close Window")).toBeInViewport();
  await page.setViewportSize({ width: 1440, height: 900 });
  await button(await launch(page, "Settings"), "Reset Window Layout").click();
  await expect.poll(() => guide.boundingBox()).toEqual(first);
});

test("windows stack, minimise, maximise and close", async ({ demo: page }) => {
  const [sessions, guide] = [windowOf(page, "Sessions"), await launch(page, "Guide")];
  await sessions.locator(".titlebar").click({ position: { x: 1100, y: 15 } });
  await expect(sessions).toHaveCSS("z-index", "2");
  await button(sessions, "Minimise").click();
  await expect(sessions).toBeHidden();
  await expect(guide).toBeFocused();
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

test("the keyboard alone finds, opens, copies and arranges", async ({ demo: page }) => {
  const press = (key: string) => page.keyboard.press(key);
  for (const key of ["j", "ArrowDown", "j", "j", "k"]) await press(key);
  await expect(heading(page)).toHaveText("Passkey routes");
  await press("Enter");
  await expect(button(page, "Copy Session Context")).toBeFocused();
  expect(await copiedBy(page, () => press("c"))).toContain("--provider 'xai'");
  await press("/");
  await page.keyboard.type("runbook");
  await expect(names(page)).toHaveText(["Database restore runbook"]);
  await press("Enter");
  await press("?");
  await expect(windowOf(page, "Keyboard Shortcuts")).toContainText("Copy Handoff");
  await press("Escape");
  await expect(page.locator(".row")).toBeFocused();
  await press("2");
  const guide = windowOf(page, "Guide");
  await expect(guide).toBeFocused();
  await settled(page);
  const { x } = (await guide.boundingBox())!;
  for (const key of ["Tab", "Tab", "Tab", "Tab", "ArrowRight"]) await press(key);
  await expect.poll(async () => (await guide.boundingBox())!.x).toBe(x + 24);
  await press("w");
  await expect(windowOf(page, "Sessions")).toBeFocused();
});

test("the palette finds sessions and actions", async ({ demo: page }) => {
  await page.keyboard.press("Control+k");
  await expect(page.locator("#entries li").first()).toContainText(NEWEST);
  await page.keyboard.type("cache key");
  await expect(page.locator("#entries li")).toHaveText([/why CI takes/]);
  await page.keyboard.press("Enter");
  await expect(heading(page)).toHaveText(/why CI takes/);
  await page.keyboard.press("Control+k");
  await page.locator("dialog input").fill("배경");
  await page.keyboard.press("Enter");
  await expect(windowOf(page, "Settings")).toBeVisible();
});

test("Korean is composed undisturbed, and its letters work as keys", async ({ page, relay }) => {
  relay.record("a", "로그인 수정");
  relay.record("b", "배포 준비");
  await visit(page, await relay.start("web"));
  const input = await page.context().newCDPSession(page);
  const compose = (text: string) => input.send("Input.imeSetComposition", { text, selectionStart: 1, selectionEnd: 1 });
  await input.send("Input.dispatchKeyEvent", { type: "keyDown", key: "ㅓ", code: "KeyJ" });
  await expect(page.locator(".detail")).toContainText("로그인 수정");
  await page.getByRole("searchbox").click();
  await compose("ㅂ");
  await compose("배");
  await expect(page.locator(".headline")).toHaveText(["배포 준비"]);
  await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  await compose("뱊");
  await input.send("Input.insertText", { text: "배" });
  await compose("포");
  await expect(page.getByRole("searchbox")).toHaveValue("배포");
  await expect(page.getByRole("searchbox")).toBeFocused();
});

for (const theme of ["dark", "light"]) {
  for (const [width, viewport] of Object.entries({ wide: { width: 1440, height: 900 }, narrow: NARROW })) {
    test(`axe finds nothing serious: ${theme}, ${width}`, async ({ demo: page }) => {
      const check = async (part = "html") => {
        await settled(page);
        const { violations } = await new AxeBuilder({ page }).include(part).analyze();
        const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
        expect(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))).toEqual([]);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);
      };
      await page.setViewportSize(viewport);
      if (theme === "light") await button(page, "Switch Light or Dark").click();
      await check();
      await names(page).first().click();
      for (const name of ["Overview", "History", "Links"]) {
        await page.getByRole("tab", { name }).click();
        await check(".detail");
      }
      for (const name of ["Guide", "Commands", "Settings"]) {
        await launch(page, name);
        await check(".window.front");
      }
      await page.getByRole("menuitem", { name: "Session", exact: true }).click();
      await check(".menubar");
      await page.keyboard.press("Escape");
      await page.keyboard.press("Control+k");
      await check("dialog");
    });
  }
}
