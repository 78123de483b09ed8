import type { Page } from "@playwright/test";
import { button, expect, holdBack, launch, names, open, test, visit, windowOf } from "./fixtures.js";

const wallpaper = (page: Page) => page.locator(".wallpaper");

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
  await expect(page.locator(".today-title")).toHaveText("오늘");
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
    await page.evaluate((text) => ["relay.preferences", "relay.layout"].forEach((key) => [localStorage, sessionStorage].forEach((storage) => storage.setItem(key, text))), text);
    await visit(page);
    await expect(page.locator(".today")).toBeVisible();
    await expect(wallpaper(page)).toHaveCSS("background-image", /night/);
  }
  await page.addInitScript(() => Object.defineProperty(window, "localStorage", { get: () => { throw new Error("blocked"); } }));
  await visit(page);
  await button(page, "Switch Light or Dark").click();
  await expect(wallpaper(page)).toHaveCSS("background-image", /day/);
});

test("switching the language keeps scroll positions and typed text", async ({ demo: page }) => {
  await page.setViewportSize({ width: 1280, height: 620 });
  await page.getByRole("searchbox").fill("a");
  await expect(page.locator(".facts")).toBeVisible();
  await launch(page, "Guide");
  const panes = [".rows", ".detail-page", "#window-guide .page"].map((pane) => page.locator(pane));
  for (const pane of panes) await pane.evaluate((element) => (element.scrollTop = 120));
  await page.getByRole("menuitem", { name: "View" }).click();
  await page.getByRole("menuitem", { name: "한국어로 보기" }).click();
  await expect(windowOf(page, "가이드")).toContainText("문제 해결");
  await expect(page.locator("#search")).toHaveValue("a");
  // The browser holds the same line in place, so it moves by what the lines above have shrunk.
  for (const pane of panes) expect(await pane.evaluate((element) => element.scrollTop)).toBeGreaterThan(60);
});

test("text typed before the bundle has loaded is searched for", async ({ page, relay }) => {
  const release = await holdBack(page, /\.wasm$/);
  await page.goto(await relay.start("demo"), { waitUntil: "commit" });
  await page.getByRole("searchbox").fill("runbook");
  release();
  await expect(names(page)).toHaveText(["Database restore runbook"]);
  await expect(page.getByRole("searchbox")).toHaveValue("runbook");
  await expect(page.getByRole("searchbox")).toBeFocused();
});

test.describe("in a Korean browser", () => {
  test.use({ locale: "ko-KR" });
  test("the first visit is in Korean, statuses and end reasons included", async ({ page, relay }) => {
    expect(await (await page.goto(await relay.start("demo")))!.text()).toContain('lang="ko"');
    await expect(page.locator("html[data-ready]")).toBeAttached();
    await open(page, "Passkey routes");
    await expect(page.locator(".heading")).toContainText("인계 대기");
    await expect(page.locator(".facts")).toContainText("종료 사유사용자가 종료함");
  });
});

test("the Guide names every agent, sets commands as code and warns that masking can miss", async ({ demo: page }) => {
  const guide = await launch(page, "Guide");
  const sheet = await (await page.request.get(new URL("/agents.css", page.url()).href)).text();
  const aliases = [...sheet.matchAll(/^\[data-agent="(\w+)"\]/gm)].map((match) => match[1]);
  // These two run another agent's hooks, and no command takes their names.
  await expect(guide.locator(".roster code")).toHaveText(aliases.filter((alias) => !["vscode", "devin"].includes(alias)));
  await expect(guide.locator("code", { hasText: "relay doctor" })).toBeAttached();
  await expect(guide).toContainText("Masking can miss");
  await expect(guide).not.toContainText("`");
});
