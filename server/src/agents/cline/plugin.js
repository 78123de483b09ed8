/* global forward, guarded */

// Cline gives a hook 3 s, and turns a plugin off that keeps taking longer.
const PATIENCE_MS = 2700;

/** @type {{ session_id?: string, cwd?: string }} Cline loads a copy of this file for each session. */
let session = {};
let hasStarted = false;
/** @type {{ at?: number, text?: string }} What Relay said after the latest compaction. */
let recap = {};

/** @type {(event: string, fields?: object) => Promise<string | undefined>} */
const send = (event, fields) =>
  new Promise((resolve) => {
    setTimeout(resolve, PATIENCE_MS).unref();
    void forward("cline", { ...fields, ...session, hook_event_name: event }).then(({ context }) => resolve(context));
  });

/** @type {Record<string, (context: any) => unknown>} */
const hooks = {
  beforeRun: async ({ snapshot: { parentAgentId, messages } }) => {
    if (parentAgentId || !session.session_id) return undefined;
    const start = !hasStarted && send("SessionStart", { source: messages.length > 1 ? "resume" : "startup" });
    hasStarted = true;
    const { role, content } = messages.at(-1);
    const prompt = role === "user" && send("UserPromptSubmit", { prompt: content.map((/** @type {any} */ part) => part.text ?? "").join("\n") });
    const appendContext = (await Promise.all([start, prompt])).filter(Boolean).join("\n\n");
    return appendContext ? { appendContext } : undefined;
  },
  // A compaction has no event, but its summary opens each request from then on.
  beforeModel: async ({ snapshot, request: { messages: [first, ...rest] } }) => {
    if (snapshot.parentAgentId || !hasStarted || first?.metadata?.kind !== "compaction_summary") return undefined;
    const { generatedAt: at, summary } = first.metadata;
    if (recap.at !== at) recap = { at, text: await send("PostCompact", { summary }) };
    return recap.text ? { messages: [{ ...first, content: [...first.content, { type: "text", text: recap.text }] }, ...rest] } : undefined;
  },
  afterTool: ({ snapshot, toolCall: { toolName }, input, result }) => {
    if (hasStarted && !result.isError && ["editor", "apply_patch", "run_commands", "ask_question"].includes(toolName)) {
      void send("PostToolUse", { tool_name: toolName, tool_input: input, tool_response: result.output, agent_id: snapshot.parentAgentId });
    }
  },
  afterRun: async ({ snapshot, result: { status, outputText, error } }) => {
    if (snapshot.parentAgentId || !hasStarted) return;
    await (status === "completed" ? send("Stop", { answer: outputText }) : send("StopFailure", { error: error?.message ?? snapshot.lastError }));
  },
};

export default {
  name: "relay",
  manifest: { capabilities: ["hooks"] },
  /** @type {(api: unknown, context: any) => void} */
  setup: (_, context) => {
    session = { session_id: context.session?.sessionId, cwd: context.cwd ?? context.workspaceInfo?.rootPath };
    context.onDispose?.(() => hasStarted && send("SessionEnd"));
  },
  hooks: Object.fromEntries(Object.entries(hooks).map(([name, hook]) => [name, guarded(hook)])),
};
