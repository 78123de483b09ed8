import type { Locator } from "@playwright/test";
import { NARROW, NEWEST, button, copiedBy, expect, expectFocusIn, filter, heading, holdFrames, launch, names, open, settled, test, visit, windowOf } from "./fixtures.js";

const scrolled = (pane: Locator) => pane.evaluate((element) => element.scrollTop);

test("the keyboard alone finds, opens, copies and arranges", async ({ demo: page }) => {
  const press = (key: string) => page.keyboard.press(key);
  for (const key of ["j", "ArrowDown", "j", "k"]) await press(key);
  await expect(heading(page)).toHaveText((await names(page).nth(1).textContent())!);
  await press("Enter");
  await expect(page.locator(".detail-page")).toBeFocused();
  expect(await copiedBy(page, () => press("c"))).toContain("--provider 'openai'");
  await press("/");
  await page.keyboard.type("runbook");
  await expect(names(page)).toHaveText(["Database restore runbook"]);
  await press("Enter");
  await expect(page.locator(".row")).toBeFocused();
  await press("?");
  await expect(windowOf(page, "Keyboard Shortcuts")).toContainText("Copy Handoff");
  await press("Escape");
  await expect(page.locator(".row")).toBeFocused();
  await press("2");
  const guide = windowOf(page, "Guide");
  await expectFocusIn(guide);
  await settled(page);
  const { x } = (await guide.boundingBox())!;
  for (const key of ["Shift+Tab", "ArrowRight"]) await press(key);
  await expect.poll(async () => (await guide.boundingBox())!.x).toBe(x + 24);
  await press("w");
  await expect(page.locator(".row")).toBeFocused();
});

test("a late frame leaves the focus where the user has put it since", async ({ demo: page }) => {
  const search = page.getByRole("searchbox");
  for (const key of ["Enter", "2"]) {
    await open(page, NEWEST);
    const release = await holdFrames(page);
    await page.keyboard.press(key);
    await search.focus();
    await release();
    await expect(search, key).toBeFocused();
  }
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
  await expect(page.locator("#panel")).toContainText("배포 준비");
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

test("after the palette, an app switch or Back, the focus shows in the front window and PageDown scrolls it", async ({ demo: page }) => {
  const press = (key: string) => page.keyboard.press(key);
  const expectKeysOn = async (pane: Locator) => {
    await expect(page.locator(".window.front :focus-visible")).toHaveCSS("outline-style", "solid");
    await press("PageDown");
    await expect.poll(() => scrolled(pane)).toBeGreaterThan(0);
  };
  await page.setViewportSize({ width: 1280, height: 620 });
  await press("PageDown");
  await expect.poll(() => scrolled(page.locator(".detail-page"))).toBeGreaterThan(0);
  await press("2");
  await expectFocusIn(windowOf(page, "Guide"));
  await expectKeysOn(windowOf(page, "Guide").locator(".page"));
  await press("Control+k");
  await page.keyboard.type("webkit");
  await press("Enter");
  await expect(heading(page)).toHaveText(NEWEST);
  await expect(page.locator(".facts:visible").first()).toBeAttached();
  await expectFocusIn(windowOf(page, "Sessions"));
  await expectKeysOn(page.locator(".detail-page"));
  await press("3");
  await expectFocusIn(windowOf(page, "Commands"));
  await page.goBack();
  await expectFocusIn(windowOf(page, "Sessions"));
  await expect(page.locator(".week")).toBeAttached();
  await expectKeysOn(page.locator(".detail-page"));
});

test("shortcuts work after a menu has been used or dismissed", async ({ demo: page }) => {
  const item = (name: string) => page.getByRole("menuitem", { name, exact: true });
  await item("View").click();
  await item("Switch Light or Dark").click();
  await page.keyboard.press("j");
  await expect(heading(page)).toHaveText(NEWEST);
  await item("Help").click();
  await page.keyboard.press("Escape");
  await page.keyboard.press("2");
  await expect(windowOf(page, "Guide")).toBeVisible();
});

test("the Dock is a few Tabs from the start or from the list, and has a key", async ({ demo: page }) => {
  const tabsToDock = async (key: string) => {
    let count = 0;
    for (; count < 30 && !(await page.locator(".dock :focus").count()); count++) await page.keyboard.press(key);
    return count;
  };
  expect(await tabsToDock("Tab")).toBe(4);
  await open(page, NEWEST);
  expect(await tabsToDock("Shift+Tab")).toBeLessThanOrEqual(10);
  await filter(page, "Today").focus();
  await page.keyboard.press("ArrowDown");
  await expect(filter(page, "All Sessions")).toBeFocused();
  for (const key of ["d", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expectFocusIn(windowOf(page, "Guide"));
});

test("a refused copy shows the text, selected, instead of claiming success", async ({ demo: page }) => {
  await open(page, NEWEST);
  await page.evaluate(() => (navigator.clipboard.writeText = () => Promise.reject(new Error("denied"))));
  await page.keyboard.press("r");
  const field = page.locator("dialog textarea");
  await expect(field).toHaveValue(/^claude --resume /);
  await expect(field).toBeFocused();
  await expect(page.locator(".toast")).toBeEmpty();
  await page.keyboard.press("ControlOrMeta+c");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(await field.inputValue());
});

test.describe("on a touch screen", () => {
  test.use({ viewport: NARROW, hasTouch: true });

  test("Esc or a tap outside closes a popover or a menu, and the tap presses nothing", async ({ demo: page }) => {
    const expectDismissal = async (opener: Locator, popover: Locator) => {
      const address = page.url();
      // On a row or the detail, and on the Dock's last tab.
      for (const dismiss of [() => page.keyboard.press("Escape"), () => page.touchscreen.tap(385, 775), () => page.touchscreen.tap(350, 815)]) {
        await opener.tap();
        await expect(popover).toBeVisible();
        await dismiss();
        await expect(popover).toBeHidden();
        await expect(page.locator(".window")).toHaveCount(1);
        expect(page.url()).toBe(address);
      }
    };
    await page.getByRole("link", { name: "All Sessions" }).tap();
    await expectDismissal(button(page, "Filters"), page.locator(".sidebar"));
    await expectDismissal(page.getByRole("menuitem", { name: "Help" }), page.getByRole("menu"));
    await names(page).first().tap();
    await expectDismissal(button(page, "Pass to"), page.getByRole("menu"));
    await launch(page, "Guide");
  });
});
