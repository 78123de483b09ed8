/* global forward */

/**
 * A session that the user has prompted in this process.
 * @typedef {object} Session
 * @property {string} [answer] The text that its turn has ended with so far.
 * @property {object} [retry] What it is waiting for, after a failed request.
 * @property {Promise<string | undefined>} [recap] What Relay said after a compaction, until a prompt can carry it.
 */

/** @param {{ directory: string, client?: any }} plugin */
export const Relay = async ({ directory, client }) => {
  /** @type {Map<string, Session>} */
  const sessions = new Map();
  /** @type {Map<string, string | undefined>} The sessions made here, and for a subagent its parent. */
  const parents = new Map();

  /** @type {(id: string) => string} */
  const rootOf = (id) => {
    const parent = parents.get(id);
    return parent && parent !== id ? rootOf(parent) : id;
  };

  /** @type {(type: string, sessionID: string, fields?: object) => Promise<string | undefined>} */
  const send = async (type, sessionID, fields) => {
    const payload = { ...fields, hook_event_name: type, sessionID, directory };
    const { context, notice } = await forward("opencode", payload);
    if (notice) void guarded(() => client.tui.showToast({ body: { message: notice, variant: "info" } }))();
    return context;
  };

  /** @type {Record<string, (input: any, output: any) => unknown>} */
  const hooks = {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      if (parents.get(sessionID)) return;
      const known = sessions.get(sessionID);
      sessions.set(sessionID, {});
      // A resumed session has no event of its own.
      const start = known ? known.recap : send(parents.has(sessionID) ? "session.created" : "session.resumed", sessionID);
      const texts = parts.filter((/** @type {any} */ part) => part.type === "text");
      const prompt = send("chat.message", sessionID, { parts: texts, model: message.model?.modelID });
      const text = (await Promise.all([start, prompt])).filter(Boolean).join("\n\n");
      // This ID sorts after the user's own parts.
      const ids = { id: `${parts.at(-1).id}r`, sessionID, messageID: message.id };
      if (text) parts.push({ ...ids, type: "text", text, synthetic: true });
    },
    // A subagent that is resumed is not created again.
    "tool.execute.before": ({ tool, sessionID }, { args }) => {
      if (tool === "task" && args.task_id && !sessions.has(args.task_id)) parents.set(args.task_id, rootOf(sessionID));
    },
    "tool.execute.after": ({ tool, sessionID, args }, { metadata }) => {
      const session = sessions.get(sessionID);
      if (!session) return;
      session.answer = session.retry = undefined;
      void send("tool.execute.after", sessionID, { tool, input: args, metadata });
    },
    "experimental.text.complete": ({ sessionID }, { text }) => {
      const session = sessions.get(sessionID);
      if (session) Object.assign(session, { answer: text, retry: undefined });
    },
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const recap = await sessions.get(sessionID)?.recap;
      if (recap) system.push(recap);
    },
    "shell.env": ({ sessionID }, { env }) => {
      if (sessionID) env.OPENCODE_SESSION_ID = rootOf(sessionID);
    },
    event: ({ event: { type, properties } }) => {
      const id = properties.sessionID ?? properties.info?.id;
      if (type === "session.created") parents.set(id, properties.info.parentID);
      const session = sessions.get(id);
      if (!session) return;
      const { answer, retry } = session;
      if (type === "session.status" && properties.status.type === "retry") {
        session.retry = properties.status;
        void send(type, id, { status: session.retry });
      } else if (["session.idle", "session.error", "session.compacted"].includes(type)) {
        session.answer = undefined;
        void send(type, id, { answer, status: retry, error: properties.error });
        if (type === "session.compacted") session.recap = send("session.continued", id);
      }
    },
    // OpenCode awaits this, and so all that is still on its way.
    dispose: () => Promise.all([...sessions.keys()].map((id) => send("dispose", id))),
  };
  return Object.fromEntries(Object.entries(hooks).map(([name, hook]) => [name, guarded(hook)]));
};

/**
 * An exception in a hook would cost the user their prompt.
 * @param {(...args: any[]) => unknown} hook
 * @returns {(...args: any[]) => Promise<void>}
 */
function guarded(hook) {
  return async (...args) => {
    try {
      await hook(...args);
    } catch {
      // The event is lost, and the session's transcript makes up for it.
    }
  };
}
