// What the page claims about other machines, links and the server.

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Relay } from "../relay.js";
import { NARROW, copiedBy, expect, filter, names, open, tab, test, visit } from "./fixtures.js";

const git = (relay: Relay, ...args: string[]) => execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd: relay.project, env: relay.env, stdio: "pipe" });

test("work from another machine is listed under its project, with its code and its machine", async ({ page, relay }) => {
  const desk = new Relay();
  try {
    const [origin, sessions] = ["origin.git", "sessions.git"].map((name) => join(desk.home, name));
    for (const remote of [origin, sessions]) git(desk, "init", "--bare", "-b", "main", remote);
    git(desk, "clone", origin, ".");
    git(desk, "commit", "--allow-empty", "-m", "Start");
    git(desk, "push", "origin", "HEAD:main");
    git(relay, "clone", origin, ".");
    for (const side of [desk, relay]) {
      mkdirSync(join(side.home, ".relay"));
      writeFileSync(join(side.home, ".relay/config.json"), JSON.stringify({ autoSync: false, syncCode: true }));
    }
    relay.record("mine", "Makes this clone known", "--status=done");
    desk.run(["sync", "init", sessions, "--name=desk"]);
    relay.run(["sync", "join", sessions, "--name=laptop"], desk.run(["sync", "key"]));
    writeFileSync(join(desk.project, "cart.js"), "half");
    desk.hitLimit("a", "Add a cart");
    mkdirSync(join(desk.home, "diary"));
    desk.hitLimit("b", "Sort the diary", join(desk.home, "diary"));
    for (const side of [desk, relay]) side.run(["sync"]);
    await visit(page, await relay.start("web"));
    const code = page.locator(".task", { hasText: "Add a cart" }).locator(".waiting-code");
    await expect(code).toContainText("Code from desk waits");
    relay.paste(`${await copiedBy(page, () => code.getByRole("button").click())} --yes`);
    expect(git(relay, "status", "--short").toString()).toContain("cart.js");
    await expect(code).toHaveCount(0);
    relay.write("continue", "a", "--provider=openai", "--agent=codex", "--session-id=c", "--summary=x", "--session-name=Coupons");
    await open(page, "Coupons");
    await tab(page, "Links").click();
    await expect(page.locator(".stage").first()).toContainText("desk");
    await filter(page, "diary").click();
    await expect(names(page)).toHaveText(["Sort the diary"]);
  } finally {
    await desk.dispose();
  }
});

test("Links shows work that a session with another parent took up", async ({ page, relay }) => {
  relay.record("p", "x", "--session-name=Parent");
  relay.write("continue", "p", "--provider=openai", "--agent=codex", "--session-id=c", "--summary=x", "--session-name=Taker");
  relay.hitLimit("a", "Add a cart");
  relay.hook("codex", "c", "UserPromptSubmit", { cwd: relay.project, prompt: "continue the cart work from Claude" });
  await visit(page, await relay.start("web"));
  for (const name of ["Add a cart", "Taker"]) {
    await open(page, name);
    await tab(page, "Links").click();
    await expect(page.locator(".stage .name")).toHaveText(["Parent", "Taker", "Add a cart"]);
    await expect(page.locator(".stage").last()).toContainText("Taken up by Codex, in “Taker”");
  }
});

test("all waiting work comes before running work, and blocked work stands out", async ({ page, relay }) => {
  mkdirSync(join(relay.home, "blog"));
  relay.hitLimit("a", "Write a post", join(relay.home, "blog"));
  relay.record("b", "No certificate", "--session-name=Push", "--status=blocked");
  relay.hook("claude", "c", "UserPromptSubmit", { cwd: relay.project, prompt: "Tidy the logs" });
  relay.hitLimit("d", "Add a cart");
  await visit(page, await relay.start("web"));
  await expect(page.locator(".task .state")).toHaveText(["Usage limit", "Usage limit", "Blocked", "Active"]);
});

test("a suspended server is noticed, and on a phone the banner covers nothing", async ({ demo: page, relay }) => {
  await page.setViewportSize(NARROW);
  relay.server!.kill("SIGSTOP");
  try {
    await expect(page.locator(".banner")).toContainText("suspended");
    for (const size of [NARROW, { width: 844, height: 390 }]) {
      await page.setViewportSize(size);
      const [banner, window] = await Promise.all([".banners", ".window"].map((part) => page.locator(part).boundingBox()));
      expect(banner!.y + banner!.height).toBeLessThanOrEqual(window!.y);
    }
    await page.keyboard.press("Control+k");
    await expect(page.locator("#entries")).toContainText("Guide");
  } finally {
    relay.server!.kill("SIGCONT");
  }
  await expect(page.locator(".banner")).toHaveCount(0);
});

test("a page of notes past the end leads to the last one", async ({ page, relay }) => {
  const { id } = relay.record("a", "Note 0");
  for (let note = 1; note < 52; note++) relay.write("update", "--session-id=a", `--summary=Note ${note}`);
  await visit(page, `${await relay.start("web")}/sessions/${id}?tab=history&notes=9`);
  await expect(page.locator("#panel .pager")).toHaveText("51–52 of 52");
});

test("the palette knows the obvious words, and an open sheet follows the language", async ({ demo: page, context }) => {
  await page.keyboard.press("Control+k");
  for (const [word, action] of Object.entries({ "change theme": "Light or Dark", 테마: "Light or Dark", language: "한국어", "언어 변경": "한국어", help: "Guide" })) {
    await page.getByRole("combobox", { name: "Find" }).fill(word);
    await expect(page.locator("#entries")).toContainText(action);
  }
  const other = await context.newPage();
  await visit(other, page.url());
  const switchLanguage = async () => {
    await other.locator("#menu-view").click();
    await other.locator(".menu-items button").last().click();
  };
  await switchLanguage();
  await expect(page.locator(".palette input")).toHaveAttribute("placeholder", "세션이나 동작 찾기");
  for (const key of ["Escape", "?"]) await page.keyboard.press(key);
  await switchLanguage();
  await expect(page.locator(".sheet")).toContainText(/Keyboard Shortcuts.*Move through the list.*Done/);
});
