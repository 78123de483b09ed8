// Whatever is shown or copied belongs to the selection and the query, and the address holds both.

import {
  NEWEST,
  button,
  clipboard,
  copiedBy,
  expect,
  filter,
  heading,
  holdBack,
  launch,
  names,
  open,
  row,
  tab,
  test,
  visit,
} from "./fixtures.js";

test.describe("with two sessions", () => {
  test.beforeEach(async ({ page, relay }) => {
    for (const name of ["Apples", "Bananas"]) relay.record(name, `The note on ${name}`, `--session-name=${name}`);
    await visit(page, await relay.start("web"));
    await open(page, "Apples");
    expect(await copiedBy(page, () => page.keyboard.press("h"))).toContain("The note on Apples");
    await page.evaluate(() => navigator.clipboard.writeText("untouched"));
  });

  test("a handoff asked for at once is the new session's, however slow", async ({ page }) => {
    const release = await holdBack(page, /\/sessions\/ses_/);
    await row(page, "Bananas").click();
    await page.keyboard.press("h");
    await expect(heading(page)).toHaveText("Bananas");
    await expect(page.locator(".detail")).not.toContainText("Apples");
    expect(await clipboard(page)).toBe("untouched");
    release();
    await expect.poll(() => clipboard(page)).toContain("The note on Bananas");
  });

  test("a slow handoff is dropped once the selection has moved on", async ({ page }) => {
    const release = await holdBack(page, /\/handoff/);
    await open(page, "Bananas");
    await page.keyboard.press("h");
    await open(page, "Apples");
    release();
    await tab(page, "Story").click();
    await expect(page.locator(".preview")).toContainText("The note on Apples");
    expect(await clipboard(page)).toBe("untouched");
  });

  test("with the server down, nothing of the last session is shown or copied", async ({
    page,
    relay,
    allowedErrors,
  }) => {
    allowedErrors.push(/ERR_/);
    await relay.stop();
    await open(page, "Bananas");
    await page.keyboard.press("h");
    await expect(page.getByRole("status")).toContainText("Nothing was copied");
    await expect(page.locator("#panel")).toContainText("could not be read");
    expect(await clipboard(page)).toBe("untouched");
    await page.getByRole("searchbox").fill("apples");
    await expect(names(page)).toHaveCount(0);
    await relay.start("web");
    await expect(heading(page)).toHaveText("Apples");
  });

  test("Enter in the palette or the search waits for the answer to what was typed", async ({ page }) => {
    await open(page, "Bananas");
    let release = await holdBack(page, /\/search/);
    await page.keyboard.press("Control+k");
    await expect(page.locator("#entries li").first()).toContainText("Bananas");
    await page.keyboard.type("apples");
    await page.keyboard.press("Enter");
    await expect(page.locator(".palette")).toContainText("Searching…");
    release();
    await expect(heading(page)).toHaveText("Apples");

    release = await holdBack(page, /\/search/);
    await page.getByRole("searchbox").fill("bananas");
    await page.keyboard.press("Enter");
    await expect(names(page).first()).toBeHidden();
    release();
    await expect(row(page, "Bananas")).toBeFocused();
    await expect(heading(page)).toHaveText("Bananas");
  });

  test("keys that move, pressed before the rows have come, move through those rows", async ({ page }) => {
    await page.getByRole("searchbox").fill("bananas");
    await expect(names(page)).toHaveCount(1);
    const release = await holdBack(page, /\/sessions\?/);
    await filter(page, "Today").click();
    for (const key of "jj") await page.keyboard.press(key);
    release();
    await expect(heading(page)).toHaveText("Apples");
    await expect(row(page, "Apples")).toBeFocused();
  });

  test("a failed search in the palette opens nothing", async ({ page, allowedErrors }) => {
    allowedErrors.push(/ERR_/);
    await page.route(/\/search/, (route) => route.abort());
    await page.keyboard.press("Control+k");
    await page.keyboard.type("bananas");
    await page.keyboard.press("Enter");
    await expect(page.locator(".palette")).toContainText("cannot be searched");
    await expect(heading(page)).toHaveText("Apples");
  });

  test("a deleted session is never replaced by another, however it was selected", async ({
    page,
    relay,
    allowedErrors,
  }) => {
    allowedErrors.push(/404/);
    await filter(page, "Codex").click();
    await expect(page).toHaveURL(/agent=codex/);
    await expect(page.locator(".rows")).not.toHaveAttribute("inert");
    relay.run(["delete", "Apples"]);
    await expect(page.locator(".detail")).toContainText("deleted or has expired");
    await page.keyboard.press("c");
    await expect(page.getByRole("status")).toContainText("Nothing was copied");
    relay.record("Cherries", "A note", "--session-name=Cherries");
    await filter(page, "Today").click();
    await filter(page, "All Sessions").click();
    const remove = (await launch(page, "Commands")).locator(".line code", { hasText: "relay delete" });
    await expect(remove).toContainText("Cherries");
    relay.paste(await remove.innerText());
    await expect(remove).toHaveText("relay delete <session-ID>");
  });

  test("a search with a typo leaves the session open", async ({ page }) => {
    await page.getByRole("searchbox").fill("notte");
    await expect(page.locator(".rows")).toContainText("No session matches");
    await expect(heading(page)).toHaveText("Apples");
    await page.getByRole("searchbox").fill("note");
    await expect(names(page)).toHaveCount(2);
    await expect(heading(page)).toHaveText("Apples");
  });
});

test("a session reached by a filter, a search or the arrows is there after a reload and after Back", async ({
  demo: page,
}) => {
  const ways = [
    () => filter(page, "Pinned").click(),
    () => page.getByRole("searchbox").fill("cache key"),
    () => page.keyboard.press("j").then(() => page.keyboard.press("j")),
  ];
  for (const reach of ways) {
    await filter(page, "Today").click();
    await reach();
    await tab(page, "History").click();
    await expect(page.locator(".rows:not([inert]) [aria-current=true]")).toBeVisible();
    const [name, rows, words] = [
      (await heading(page).textContent())!,
      await names(page).allTextContents(),
      await page.getByRole("searchbox").inputValue(),
    ];
    expect(name).not.toBe(NEWEST);
    for (const leaveAndReturn of [
      () => visit(page),
      () =>
        filter(page, "Today")
          .click()
          .then(() => page.goBack()),
    ]) {
      await leaveAndReturn();
      await expect(heading(page)).toHaveText(name);
      await expect(names(page)).toHaveText(rows);
      await expect(page.getByRole("searchbox")).toHaveValue(words);
      await expect(tab(page, "History")).toHaveAttribute("aria-selected", "true");
      await expect(page).toHaveTitle(`${name} — Relay`);
    }
  }
});

test("the address holds the page, and the list scrolls to the row", async ({ page, relay }) => {
  for (let number = 0; number < 75; number++) relay.record(`s${number}`, "x", `--session-name=Task ${number}.`);
  await visit(page, await relay.start("web"));
  await button(page, "Older").click();
  await open(page, "Task 1.");
  await visit(page);
  await expect(page.locator(".pager")).toHaveText("51–75 of 75");
  await expect(row(page, "Task 1.")).toBeInViewport();
});

test("untidy addresses lead somewhere sensible", async ({ page, relay, allowedErrors }) => {
  allowedErrors.push(/404/);
  const wanted = relay.record("agent-id", "x", "--session-name=Wanted");
  relay.record("newer", "x", "--session-name=Newer");
  const url = await relay.start("web");
  for (const [path, name] of [
    ["/sessions", "Newer"],
    ["/sessions/", "Newer"],
    [`/sessions/${wanted.id}/`, "Wanted"],
    ["/sessions/agent-id", "Wanted"],
    ["/sessions?page=9&agent=NO!", "Newer"],
  ]) {
    await visit(page, url + path);
    await expect(heading(page), path).toHaveText(name);
  }
  await visit(page, `${url}/sessions/nothing`);
  await expect(page.locator(".detail")).toContainText("may be mistyped");
});
