/* global forward */

/** @param {{ on: (type: string, handler: (event: any, ctx: any) => unknown) => void, sendMessage: Function }} pi */
export default function (pi) {
  /** @type {object | undefined} The agent's last message. pi may yet retry, until it has settled. */
  let message;

  /** @type {(type: string, ctx: any, fields?: object) => Promise<object | undefined>} */
  const send = async (type, ctx, fields) => {
    try {
      const { context, notice } = await forward("pi", {
        ...fields,
        hook_event_name: type,
        session_id: ctx.sessionManager.getSessionId(),
        transcript_path: ctx.sessionManager.getSessionFile?.(),
        cwd: ctx.cwd,
        model: ctx.model?.id,
      });
      if (notice && ctx.hasUI) ctx.ui.notify(notice, "info");
      return context ? { customType: "relay", content: context, display: false } : undefined;
    } catch {
      // A context throws once its session has been replaced.
      return undefined;
    }
  };

  /** @type {(ctx: any, reason: string) => Promise<void>} */
  const start = async (ctx, reason) => {
    const reply = await send("session_start", ctx, { reason });
    if (reply) pi.sendMessage(reply, { triggerTurn: false });
  };

  pi.on("session_start", async ({ reason }, ctx) => {
    // `pi --session` also gives "startup".
    const hasHistory = ctx.sessionManager.getEntries?.().some((/** @type {any} */ entry) => entry.type === "message");
    await start(ctx, reason === "startup" && hasHistory ? "resume" : reason);
  });
  pi.on("before_agent_start", async ({ prompt, messageType }, ctx) => {
    const reply = await send("before_agent_start", ctx, { prompt, messageType });
    return reply && { message: reply };
  });
  pi.on("tool_result", ({ toolName, input, content, isError }, ctx) => {
    const texts = content.filter((/** @type {any} */ block) => block.type === "text");
    void send("tool_result", ctx, { toolName, input, content: texts, isError });
  });
  pi.on("agent_end", ({ messages }) => {
    message = messages.findLast((/** @type {any} */ each) => each.role === "assistant");
  });
  pi.on("agent_settled", (_, ctx) => {
    void send("agent_settled", ctx, { message });
    message = undefined;
  });
  pi.on("session_compact", async ({ reason, compactionEntry }, ctx) => {
    void send("session_compact", ctx, { reason, summary: compactionEntry?.summary });
    await start(ctx, "compact");
  });
  // pi awaits this, and so all that is still on its way.
  pi.on("session_shutdown", async ({ reason }, ctx) => {
    await send("session_shutdown", ctx, { reason });
  });
}
