import type { Page } from "@playwright/test";
import { expect, open, tab, test, visit } from "./fixtures.js";

/** Each line as the cards at its two ends, and whatever card it passes behind. */
function linesDrawn(page: Page) {
  return page.evaluate(() => {
    const cards = [...document.querySelectorAll(".stage")];
    return [...document.querySelectorAll<SVGPathElement>(".chart > svg path")].map((path) => {
      const steps = Array.from({ length: 201 }, (_, step) => path.getPointAtLength((path.getTotalLength() * step) / 200).matrixTransform(path.getScreenCTM()!));
      const [start, end, ...crossed] = [[steps[0], 2] as const, [steps[200], 2] as const, ...steps.map((point) => [point, -2] as const)].map(([{ x, y }, reach]) =>
        cards.find((card) => {
          const box = card.getBoundingClientRect();
          return x > box.left - reach && x < box.right + reach && y > box.top - reach && y < box.bottom + reach;
        })?.firstElementChild?.textContent,
      );
      return `${start}→${end}${[...new Set(crossed)].join("")}`;
    });
  });
}

for (const [agents, aliases] of Object.entries({ "one agent": Array<string>(6).fill("codex"), "three agents": ["claude", "codex", "claude", "grok", "codex", "claude"] })) {
  test(`any member shows the whole family, each under its own parent: ${agents}`, async ({ page, relay }) => {
    const identities: Record<string, string[]> = { claude: ["anthropic", "claude-code"], codex: ["openai", "codex"], grok: ["xai", "grok"] };
    ["A", "AB", "BC", "AD", "DE", "DF"].forEach((link, index) => {
      const [name, [provider, agent]] = [link.at(-1)!, identities[aliases[index]]];
      const how = link.length > 1 ? ["continue", link[0]] : ["record"];
      relay.write(...how, `--provider=${provider}`, `--agent=${agent}`, `--session-id=${name}`, "--summary=x", `--session-name=${name}`);
      relay.hook(aliases[index], name, "UserPromptSubmit", { prompt: `Write part ${name} of the report` });
    });
    await visit(page, await relay.start("web"));
    for (const member of ["C", "F"]) {
      await open(page, member);
      await tab(page, "Links").click();
      await expect(page.locator(".stage.current .name")).toHaveText(member);
      await expect(page.locator(".stage .request")).toHaveText([..."ABCDEF"].map((name) => `Write part ${name} of the report`));
      expect(await linesDrawn(page)).toEqual(["A→B", "B→C", "A→D", "D→E", "D→F"]);
    }
  });
}
