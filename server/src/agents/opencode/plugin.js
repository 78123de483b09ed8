/* global ALIAS, forward, guarded */

/**
 * A session that the user has prompted in this process.
 * @typedef {object} Session
 * @property {string} [answer] The text that its turn has ended with so far.
 * @property {object} [retry] What it is waiting for, after a failed request.
 * @property {Promise<string | undefined>} [recap] What Relay said after a compaction, until a prompt can carry it.
 */

/**
 * The sessions of one folder. Both versions report through this, in version 1's words.
 * @param {string} directory
 * @param {(notice: string) => unknown} [notify]
 */
function watch(directory, notify) {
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
    const { context, notice } = await forward(ALIAS, { ...fields, hook_event_name: type, sessionID, directory });
    if (notice && notify) void guarded(notify)(notice);
    return context;
  };

  return {
    sessions,
    parents,
    rootOf,
    /** @type {(id: string, parts: object[], model?: string) => Promise<string>} What the model is to be told. */
    prompted: async (id, parts, model) => {
      if (parents.get(id)) return "";
      const known = sessions.get(id);
      sessions.set(id, {});
      // A resumed session has no event of its own.
      const start = known ? known.recap : send(parents.has(id) ? "session.created" : "session.resumed", id);
      return (await Promise.all([start, send("chat.message", id, { parts, model })])).filter(Boolean).join("\n\n");
    },
    /** @type {(id: string, answer?: string) => void} */
    said: (id, answer) => void Object.assign(sessions.get(id) ?? {}, { answer, retry: undefined }),
    /** @type {(id: string, tool: string, input: object, metadata: object) => void} */
    ran: (id, tool, input, metadata) => {
      const root = rootOf(id);
      Object.assign(sessions.get(id) ?? {}, { answer: undefined, retry: undefined });
      if (sessions.has(root)) void send("tool.execute.after", root, { tool, input, metadata, agent_id: root === id ? undefined : id });
    },
    /** @type {(id: string, status: object) => void} */
    waits: (id, status) => {
      const session = sessions.get(id);
      if (session) void send("session.status", id, { status: (session.retry = status) });
    },
    /** @type {(type: string, id: string, error?: object) => void} */
    stopped: (type, id, error) => {
      const session = sessions.get(id);
      if (!session) return;
      void send(type, id, { answer: session.answer, status: session.retry, error });
      session.answer = undefined;
      if (type === "session.compacted") session.recap = send("session.continued", id);
    },
    // OpenCode awaits this, and so all that is still on its way.
    dispose: () => Promise.all([...sessions.keys()].map((id) => send("dispose", id))),
  };
}

/**
 * OpenCode 1.
 * @param {{ directory: string, client?: any }} plugin
 */
async function server({ directory, client }) {
  const folder = watch(directory, (message) => client.tui.showToast({ body: { message, variant: "info" } }));
  /** @type {Record<string, (input: any, output: any) => unknown>} */
  const hooks = {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const texts = parts.filter((/** @type {any} */ part) => part.type === "text");
      const text = await folder.prompted(sessionID, texts, message.model?.modelID);
      // This ID sorts after the user's own parts.
      const ids = { id: `${parts.at(-1).id}r`, sessionID, messageID: message.id };
      if (text) parts.push({ ...ids, type: "text", text, synthetic: true });
    },
    // A subagent that is resumed is not created again.
    "tool.execute.before": ({ tool, sessionID }, { args }) => {
      if (tool === "task" && args.task_id && !folder.sessions.has(args.task_id)) folder.parents.set(args.task_id, folder.rootOf(sessionID));
    },
    "tool.execute.after": ({ tool, sessionID, args }, { metadata }) => folder.ran(sessionID, tool, args, metadata),
    "experimental.text.complete": ({ sessionID }, { text }) => folder.said(sessionID, text),
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const recap = await folder.sessions.get(sessionID)?.recap;
      if (recap) system.push(recap);
    },
    "shell.env": ({ sessionID }, { env }) => {
      if (sessionID) env[`${ALIAS.toUpperCase()}_SESSION_ID`] = folder.rootOf(sessionID);
    },
    event: ({ event: { type, properties } }) => {
      const id = properties.sessionID ?? properties.info?.id;
      if (type === "session.created") folder.parents.set(id, properties.info.parentID);
      else if (type === "session.status" && properties.status.type === "retry") folder.waits(id, properties.status);
      else if (["session.idle", "session.error", "session.compacted"].includes(type)) folder.stopped(type, id, properties.error);
    },
    dispose: folder.dispose,
  };
  return Object.fromEntries(Object.entries(hooks).map(([name, hook]) => [name, guarded(hook)]));
}

/**
 * OpenCode 2. Version 1 may call this too, with a context that has no sessions.
 * @param {any} context
 */
async function setup({ location, session, tool, event }) {
  if (!session?.hook) return undefined;
  const folder = watch(location.directory);
  /** @type {(sessionID: string, text?: string) => unknown} It waits for the model's next step, and starts none. */
  const tell = (sessionID, text) => text && session.synthetic({ sessionID, text, resume: false });

  await session.hook("prompt", guarded(async ({ sessionID, prompt }) => {
    const { parentID, fork, time, model } = await session.get({ sessionID });
    if (parentID || !(fork || time.busy || time.idle)) folder.parents.set(sessionID, parentID);
    await tell(sessionID, await folder.prompted(sessionID, [{ type: "text", text: prompt.text }], model?.id));
  }));
  await tool.hook("execute.after", guarded(({ tool: name, sessionID, input, result }) => {
    if (result) folder.ran(sessionID, name, input, { ...result.metadata, output: name === "shell" ? result.output?.output : undefined });
  }));

  /** @type {Record<string, (id: string, data: any) => unknown>} */
  const handlers = {
    "session.text.ended": (id, { text }) => folder.said(id, text),
    "session.retry.scheduled": (id, { error, at }) => folder.waits(id, { ...error, next: at }),
    "session.execution.succeeded": (id) => folder.stopped("session.idle", id),
    "session.execution.failed": (id, { error }) => folder.stopped("session.error", id, error),
    "session.execution.interrupted": (id) => folder.stopped("session.error", id),
    "session.compaction.ended": async (id, { text }) => {
      folder.said(id, text);
      folder.stopped("session.compacted", id);
      const known = folder.sessions.get(id) ?? {};
      const { recap } = known;
      known.recap = undefined;
      await tell(id, await recap);
    },
    // The plugin of its new folder takes over.
    "session.moved": (id) => folder.sessions.delete(id),
  };
  void guarded(async () => {
    for await (const { type, data } of event.subscribe()) if (handlers[type]) void guarded(handlers[type])(data?.sessionID, data);
  })();
  return guarded(folder.dispose);
}

export default { id: "relay", server, setup };
