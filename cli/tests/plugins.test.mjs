// Runs the plugins as `relay install` writes them, with the arguments that their agents really pass.
// RELAY_BIN=target/debug/relay node --test cli/tests/plugins.test.mjs
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { PassThrough } from "node:stream";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { pathToFileURL, URL } from "node:url";

const BINARY = path.resolve(process.env.RELAY_BIN ?? "target/debug/relay");
const TASK = "Move the cart to the new API";
const ANSWER = "The login now returns to the saved page. Mobile is not checked yet.";

/**
 * Installs into a throw-away home, which becomes this process's only environment.
 * @param {import("node:test").TestContext} t
 * @param {string} file The plugin, under the home folder.
 */
async function install(t, file) {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "relay-plugin-")));
  t.after(() => fs.rmSync(home, { recursive: true }));
  const [project, binary] = [path.join(home, "project"), path.join(home, `it's "a" $& folder`, "relay")];
  for (const inside of [`${project}/x`, binary, path.join(home, file)]) fs.mkdirSync(path.dirname(inside), { recursive: true });
  fs.symlinkSync(BINARY, binary);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, { HOME: home, LANG: "C.UTF-8", PATH: path.dirname(binary) });
  /** @type {(args: string[], input?: object) => any} */
  const relay = (args, input) => JSON.parse(execFileSync(BINARY, args, { cwd: project, input: JSON.stringify(input), encoding: "utf8" }));
  relay(["install", "--json"]);
  relay(["hook", "claude"], { session_id: "giver", hook_event_name: "UserPromptSubmit", prompt: TASK });
  relay(["hook", "claude"], { session_id: "giver", hook_event_name: "StopFailure", error: "rate_limit" });
  fs.writeFileSync(path.join(home, "package.json"), '{"type": "module"}');
  return {
    binary,
    project,
    module: await import(pathToFileURL(path.join(home, file)).href),
    /** The state, files, answer and failing exit code of each session but the giver's. */
    outlines: () => {
      /** @type {string[]} */
      const ids = relay(["list", "--json"]).items.map((/** @type {any} */ item) => item.providerSessionId);
      const details = ids.filter((id) => id !== "giver").map((id) => relay(["show", id, "--json"]));
      return details.map(({ session, clues }) => [session.state, clues.files, clues.lastAnswer, clues.lastFailure?.exitCode]);
    },
    /** @type {(name: string) => any} */
    fixture: (name) => {
      const text = fs.readFileSync(new URL(`../../fixtures/plugins/${name}.json`, import.meta.url), "utf8");
      return JSON.parse(text.replaceAll("/home/user", home));
    },
  };
}

/** @param {import("node:test").TestContext} t */
async function openCode(t, alias = "opencode") {
  const sandbox = await install(t, `.config/${alias}/plugins/relay.js`);
  assert.deepEqual(Object.keys(sandbox.module), ["default"], "OpenCode calls every export");
  const hooks = await sandbox.module.default.server({ directory: sandbox.project });
  /** @type {(name: string, hook?: string, sessionID?: string, text?: string) => Promise<any>} */
  const send = async (name, hook = "event", sessionID = "ses_a", text) => {
    const { input, output, ...event } = sandbox.fixture(`opencode/${name}`);
    if (text) output.parts[0].text = text;
    if (input) await hooks[hook]({ ...input, sessionID }, output);
    else await hooks.event({ event: { ...event, properties: { ...event.properties, sessionID } } });
    return output;
  };
  await send("session.created");
  return {
    ...sandbox,
    hooks,
    send,
    /** @type {(text: string) => Promise<string | undefined>} */
    prompt: async (text) => (await send("chat.message", "chat.message", "ses_a", text)).parts[1]?.text,
    quit: () => hooks.dispose(),
  };
}

/** @param {import("node:test").TestContext} t */
function kilo(t) {
  return openCode(t, "kilo");
}

/** @param {import("node:test").TestContext} t */
async function openCode2(t) {
  const sandbox = await install(t, ".config/opencode/plugins/relay.js");
  /** @type {Record<string, Function>} */
  const hooks = {};
  /** @type {string[]} */
  const told = [];
  /** @type {(name: string, hook: Function) => unknown} */
  const hook = (name, handler) => (hooks[name] = handler);
  const events = new PassThrough({ objectMode: true });
  const quit = await sandbox.module.default.setup({
    location: { directory: sandbox.project },
    session: {
      hook,
      get: (/** @type {any} */ { sessionID }) => ({ time: {}, parentID: sessionID === "ses_sub" ? "ses_a" : undefined }),
      synthetic: (/** @type {any} */ { text }) => told.push(text),
    },
    tool: { hook },
    event: { subscribe: () => events },
  });
  return {
    ...sandbox,
    quit,
    /** @type {(type: string, fields: object) => Promise<void>} */
    send: async (type, fields) => {
      const data = { ...fields, sessionID: "ses_a" };
      await (hooks[type]?.(data) ?? events.write({ type, data }));
      await setImmediate();
    },
    /** @type {(text: string, sessionID?: string) => Promise<string | undefined>} */
    prompt: async (text, sessionID = "ses_a") => {
      await hooks.prompt({ sessionID, prompt: { text } });
      return told.pop();
    },
  };
}

/** @param {import("node:test").TestContext} t */
async function cline(t) {
  const sandbox = await install(t, ".cline/plugins/relay.js");
  const { setup, hooks } = sandbox.module.default;
  /** @type {Function[]} */
  const atEnd = [];
  setup({}, { session: { sessionId: "1_a" }, cwd: sandbox.project, onDispose: (/** @type {Function} */ end) => atEnd.push(end) });
  return {
    ...sandbox,
    hooks,
    /** @type {(text: string, parentAgentId?: string) => Promise<string | undefined>} */
    prompt: async (text, parentAgentId) => (await hooks.beforeRun({ snapshot: { parentAgentId, messages: [{ role: "user", content: [{ text }] }] } }))?.appendContext,
    quit: () => atEnd[0](),
  };
}

/** @param {import("node:test").TestContext} t */
async function pi(t) {
  const sandbox = await install(t, ".pi/agent/extensions/relay.js");
  /** @type {Record<string, Function>} */
  const handlers = {};
  /** @type {{ content: string }[]} */
  const sent = [];
  sandbox.module.default({ on: (type, handler) => (handlers[type] = handler), sendMessage: (message) => sent.push(message) });
  const sessionManager = { getSessionId: () => "a", getSessionFile: () => undefined, getEntries: () => [] };
  /** @type {(name: string, changes?: object) => Promise<any>} */
  const send = async (name, changes) => {
    const { event } = sandbox.fixture(`pi/${name}`);
    return handlers[event.type]({ ...event, ...changes }, { cwd: sandbox.project, sessionManager });
  };
  return {
    ...sandbox,
    send,
    sent,
    /** @type {(prompt: string) => Promise<string | undefined>} */
    prompt: async (prompt) => (await send("before_agent_start", { prompt }))?.message.content,
    quit: () => send("session_shutdown"),
  };
}

test("OpenCode's session is recorded without its subagent, and recapped after a compaction", async (t) => {
  const { hooks, send, prompt, quit, outlines, fixture } = await openCode(t);
  assert.match((await prompt("Fix the login redirect")) ?? "", /ses_a/);
  await send("session.created.subagent", "event", "ses_sub");
  await send("chat.message.headless", "chat.message", "ses_sub");
  const shell = { env: {} };
  await hooks["shell.env"]({ sessionID: "ses_sub" }, shell);
  assert.deepEqual(shell.env, { OPENCODE_SESSION_ID: fixture("opencode/session.created.subagent").properties.info.parentID });
  for (const name of ["", ".shell", ".patch"]) await send(`tool.execute.after${name}`, "tool.execute.after");
  await send("experimental.text.complete", "experimental.text.complete");
  for (const name of ["session.idle", "session.compacted"]) await send(name);
  const request = { system: [] };
  await hooks["experimental.chat.system.transform"]({ sessionID: "ses_a" }, request);
  assert.match(request.system.join(), /Fix the login redirect/);
  await prompt("Now check mobile");
  for (const name of ["session.status.retry", "session.error.interrupt", "session.idle", "session.idle"]) await send(name);
  await quit();
  assert.deepEqual(outlines(), [["limit", ["src/login.js", "src/next.js"], ANSWER, 3]]);
});

test("OpenCode 2's session is recorded without its subagent", async (t) => {
  const { send, prompt, quit, outlines, fixture } = await openCode2(t);
  assert.match((await prompt("Fix the login redirect")) ?? "", /ses_a/);
  assert.equal(await prompt("Look around", "ses_sub"), undefined);
  for (const [type, fields] of fixture("opencode/version-2")) await send(type, fields);
  await quit();
  assert.deepEqual(outlines(), [["limit", ["src/login.js", "NOTES.md"], ANSWER, 3]]);
});

test("Cline's session is recorded without its subagent, and recapped after a compaction", async (t) => {
  const { hooks, prompt, quit, outlines, fixture } = await cline(t);
  for (const [name, context] of fixture("cline/calls")) await hooks[name](context);
  assert.equal(await prompt("Look around", "agent_1"), undefined);
  const summary = { content: [], metadata: { kind: "compaction_summary", generatedAt: 1, summary: "So far" } };
  const { messages } = await hooks.beforeModel({ snapshot: {}, request: { messages: [summary] } });
  assert.match(messages[0].content[0].text, /Fix the login redirect/);
  await quit();
  assert.deepEqual(outlines(), [["limit", ["src/login.js", "NOTES.md"], ANSWER, 3]]);
});

test("pi's session is recorded, and recapped after a compaction", async (t) => {
  const { send, sent, prompt, quit, outlines } = await pi(t);
  for (const name of ["session_start", "before_agent_start", "tool_result", "tool_result.shell", "agent_end", "agent_settled", "session_compact"]) await send(name);
  assert.match(sent[1].content, /Fix the login redirect/);
  await prompt("Now check mobile");
  for (const name of ["agent_end.usage-limit", "agent_settled"]) await send(name);
  await quit();
  assert.deepEqual(outlines(), [["limit", ["src/login.js"], ANSWER, 3]]);
});

for (const open of [openCode, openCode2, kilo, cline, pi]) {
  test(`${open.name} gets the handoff on "continue"`, async (t) => {
    const { prompt } = await open(t);
    assert.match((await prompt("continue")) ?? "", new RegExp(`<relay-handoff[^]*${TASK}`));
  });

  test(`${open.name} goes on if the binary is gone, fails, babbles or hangs`, async (t) => {
    const { binary, prompt, quit } = await open(t);
    for (const script of [undefined, "exit 2", "echo null", "echo nonsense", "exec /bin/sleep 600"]) {
      fs.rmSync(binary, { force: true });
      if (script) fs.writeFileSync(binary, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
      const [reply] = await Promise.all([prompt("x".repeat(1 << 20)), quit()]);
      assert.equal(reply, undefined, script);
    }
  });
}
