// Written by `relay install` and removed by `relay uninstall`. It only forwards events to Relay.
/* exported forward, guarded */
import { spawn } from "node:child_process";
import process from "node:process";

const RELAY = "RELAY_PROGRAM";
// Counted from the event, so that a backlog cannot add up to a longer wait.
const DEADLINE_MS = 5000;

/** @typedef {{ context?: string, notice?: string }} Reply For the model, and for the user. */

/** @type {Promise<Reply>} */
let latest = Promise.resolve({});

/**
 * Sends an event, after the earlier ones. Whatever goes wrong, the reply is merely empty.
 * @param {string} alias
 * @param {object} payload
 * @returns {Promise<Reply>}
 */
function forward(alias, payload) {
  const due = Date.now() + DEADLINE_MS;
  latest = latest.then(() => runHook(alias, JSON.stringify(payload), due)).catch(() => ({}));
  return latest;
}

/**
 * @param {string} alias
 * @param {string} input
 * @param {number} due
 * @returns {Promise<Reply>}
 */
async function runHook(alias, input, due) {
  if (Date.now() >= due) return {};
  const child = spawn(RELAY, ["hook", alias], {
    env: { ...process.env, RELAY_AGENT_PID: String(process.pid), RELAY_AGENT_SECONDS: process.uptime().toFixed() },
    stdio: ["pipe", "pipe", "ignore"],
    windowsHide: true,
  });
  let output = "";
  let timer;
  try {
    await new Promise((resolve, reject) => {
      timer = setTimeout(reject, due - Date.now());
      child.on("error", reject).on("close", resolve);
      child.stdout.setEncoding("utf8").on("data", (chunk) => (output += chunk));
      // Relay may rightly stop reading early.
      child.stdin.on("error", () => {}).end(input);
    });
  } finally {
    clearTimeout(timer);
    child.kill("SIGKILL");
    child.stdout?.destroy();
  }
  const { hookSpecificOutput, systemMessage } = JSON.parse(output);
  const context = hookSpecificOutput?.additionalContext;
  return { context: typeof context === "string" ? context : undefined, notice: systemMessage };
}

/**
 * An exception in a hook would cost the user their prompt.
 * @param {(...args: any[]) => unknown} hook
 * @returns {(...args: any[]) => Promise<any>}
 */
function guarded(hook) {
  return async (...args) => {
    try {
      return await hook(...args);
    } catch {
      // The event is lost, and the session's transcript makes up for it.
      return undefined;
    }
  };
}

