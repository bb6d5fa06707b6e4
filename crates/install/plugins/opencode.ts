// Passes OpenCode's and Kilo Code's tool calls to the hook. The installer overwrites this file.
import { fileURLToPath } from "node:url";
import { ask, isFirstCopy, opening, redacted, SETUP } from "./caller.ts";
import { addRules, formerName, type Host, type ModelRequest, type ToolCall } from "./opencode2.ts";
import { noteRequest, viewOf } from "./contexts.ts";
import { type Block, viewOfBlocks, viewOfText } from "./results.ts";

interface Config {
  permission?: unknown;
  agent?: Record<string, { permission?: unknown } | undefined>;
  instructions?: string[];
  shell?: string;
}

interface Call {
  tool: string;
  sessionID: string;
}

interface Client {
  session: {
    get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string } }>;
    messages(request: { path: { id: string }; query: { limit: number } }): Promise<{ data?: unknown[] }>;
  };
}

interface UserMessage {
  message: { id: string; agent: string };
  parts: { id: string; [field: string]: unknown }[];
}

/** An MCP server's result has `content`, and any other `output`. */
interface Result {
  output?: string;
  content?: Block[];
  metadata?: { exit?: number | null; outputPath?: string };
}

interface StoredMessage {
  info: { sessionID: string };
  parts: { state?: { output?: string; time?: { compacted?: number } } }[];
}

/** The tool that runs a script, whose calls of MCP tools pass the hooks too. */
const SCRIPT_TOOL = "execute";

/** Bash expands the variable that holds this. */
const LINGER = fileURLToPath(new URL(`${SETUP.program}.bash`, import.meta.url)).replace(/[$`\\]/g, "\\$&");

/** Where version 1 starts. */
async function server({ directory, client }: { directory: string; client: Client }): Promise<object> {
  if (!isFirstCopy(directory)) return {};
  let config: Config | undefined;
  const agentOfSession = new Map<string, string>();
  const compacting = new Set<string>();

  /** Nothing for a subagent, or if the client cannot say. */
  async function openingOf(id: string): Promise<string | undefined> {
    const session = await client.session.get({ path: { id } }).catch(() => undefined);
    return session?.data && !session.data.parentID ? opening(id, directory) : undefined;
  }

  /** The user's rules as the client merged them, then those of the session's agent. */
  function permissions(session: string): Record<string, string> {
    if (!config) return {};
    const name = agentOfSession.get(session) ?? "";
    const builtIn = name === "plan" ? { edit: "deny" } : undefined;
    return { RTK_AGENT_RULES: JSON.stringify([builtIn, config.permission, config.agent?.[name]?.permission]) };
  }

  return {
    async config(merged: Config): Promise<void> {
      config = merged;
      if (SETUP.rules) merged.instructions = [...(merged.instructions ?? []), SETUP.rules];
    },

    async "chat.message"({ sessionID }: Call, { message, parts }: UserMessage): Promise<void> {
      agentOfSession.set(sessionID, message.agent);
      const earlier = await client.session.messages({ path: { id: sessionID }, query: { limit: 1 } }).catch(() => undefined);
      const last = parts.at(-1);
      const text = last && earlier?.data?.length === 0 && (await openingOf(sessionID));
      // Parts are kept in the order of their ids.
      if (text) parts.push({ id: `${last.id}0`, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },

    async "experimental.session.compacting"({ sessionID }: Call): Promise<void> {
      compacting.add(sessionID);
    },

    /** The first text after a compaction has begun is its summary. */
    async "experimental.text.complete"({ sessionID }: Call, summary: { text: string }): Promise<void> {
      const text = compacting.delete(sessionID) && (await openingOf(sessionID));
      if (text) summary.text += `\n\n${text}`;
    },

    async "tool.execute.before"({ tool, sessionID }: Call, { args }: { args: unknown }): Promise<void> {
      if (!SETUP.tools.includes(tool)) return;
      const payload = { event: "tool.execute.before", directory, tool, sessionID, args };
      const { refusal } = await ask(payload, permissions(sessionID));
      if (refusal) throw new Error(refusal);
    },

    async "shell.env"({ callID }: { callID?: string }, { env }: { env: Record<string, string> }): Promise<void> {
      const isBash = /(^|\/)bash$/.test(config?.shell || process.env.SHELL || "bash");
      if (callID && isBash && process.platform === "linux" && !process.env.BASH_ENV) env.BASH_ENV ??= LINGER;
    },

    async "experimental.chat.messages.transform"(_: object, { messages }: { messages: StoredMessage[] }): Promise<void> {
      const session = messages[0]?.info.sessionID;
      // A pruned result keeps its text here, but is not sent.
      const results = () => messages.flatMap(({ parts }) => parts.map(({ state }) => !state?.time?.compacted && state?.output));
      if (session) noteRequest(session, results);
    },

    async "tool.execute.after"(call: Call & { callID: string; args: unknown }, result?: Result): Promise<void> {
      const { tool, sessionID, callID, args } = call;
      // A script gets raw results. Its calls are numbered after its own id.
      if (!result || /\/\d+$/.test(callID)) return;
      const finished = { sessionId: sessionID, cwd: directory, tool, input: args };
      const { output, content } = result;
      if (typeof output !== "string") {
        if (content) result.content = await viewOfBlocks({ ...finished, isMcp: true }, content);
      } else if (tool === "bash") {
        const metadata = { exit: result.metadata?.exit, outputPath: result.metadata?.outputPath };
        const payload = { event: "tool.execute.after", directory, tool, sessionID, args, output, metadata };
        result.output = (await viewOf(sessionID, output, payload)) ?? output;
      } else {
        result.output = await viewOfText({ ...finished, isMcp: tool === SCRIPT_TOOL }, output);
      }
    },
  };
}

/** Where version 2 starts. */
async function setup(host: Host): Promise<void> {
  const directory = host.location?.directory;
  if (!host.tool || !isFirstCopy(directory)) return;
  const notices = new Map<string, Promise<string>>();
  const runningScripts = new Set<string>();

  async function permissions({ agent, sessionID }: ToolCall): Promise<Record<string, string>> {
    const ofAgent = await host.agent.get({ agentID: agent }).catch(() => undefined);
    const ofSession = await host.session.get({ sessionID }).catch(() => undefined);
    const all = [...(ofAgent?.data?.permissions ?? []), ...(ofSession?.permissions ?? [])];
    const layers = all.map(({ action, resource, effect }) => ({ [formerName(action)]: { [resource]: effect } }));
    return { RTK_AGENT_RULES: JSON.stringify(layers) };
  }

  async function handOver({ sessionID }: { sessionID: string }): Promise<void> {
    const value = !(await host.session.get({ sessionID })).parentID && (await opening(sessionID, directory));
    if (value) await host.session.instructions.entry.put({ sessionID, key: SETUP.program, value });
  }

  /** The client stores a notice as it came, so what the model was sent is stored too, and sent again after a resume. */
  async function cleanNotice(id: string, text: string): Promise<string> {
    const stored = (await host.storage.get(id)) as string | undefined;
    const clean = stored ?? (await redacted(text, directory, /command="(.*)">$/m.exec(text)?.[1]));
    if (!stored && clean !== text) await host.storage.set(id, clean);
    return clean;
  }

  /** A background command's output comes in a notice, which passes no tool hook. */
  async function redactNotices({ messages }: ModelRequest): Promise<void> {
    const cleaned = messages.map(async (message, index) => {
      const [first, ...rest] = message.content;
      const id = message.role === "user" && /^<shell id="(\w+)"/.exec(first?.text ?? "")?.[1];
      if (!id || !first?.text) return;
      if (!notices.has(id)) notices.set(id, cleanNotice(id, first.text));
      messages[index] = { ...message, content: [{ ...first, text: await notices.get(id) }, ...rest] };
    });
    await Promise.all(cleaned);
  }

  await host.tool.hook("execute.before", async (call) => {
    if (call.tool === SCRIPT_TOOL) runningScripts.add(call.id);
    const tool = formerName(call.tool);
    if (!SETUP.tools.includes(tool)) return;
    const payload = { event: "tool.execute.before", directory, tool, sessionID: call.sessionID, args: call.input };
    const { refusal } = await ask(payload, await permissions(call));
    if (refusal) throw new Error(refusal);
  });

  await host.tool.hook("execute.after", async (call) => {
    const { tool, sessionID, input: args, result } = call;
    if (tool === SCRIPT_TOOL) runningScripts.delete(call.id);
    // A script gets raw results. Its calls have its own id.
    if (!result || runningScripts.has(call.id)) return;
    if (tool !== "shell") {
      // MCP servers are called from scripts, or by tools that are named SERVER_TOOL.
      const isMcp = tool === SCRIPT_TOOL || (tool.includes("_") && tool !== "apply_patch");
      const content = await viewOfBlocks({ sessionId: sessionID, cwd: directory, tool, input: args, isMcp }, result.content);
      if (content !== result.content) call.result = { ...result, content };
      return;
    }
    const [first, ...status] = result.content;
    if (first?.text === undefined || result.metadata?.status === "running") return;
    const payload = { event: "tool.execute.after", version: 2, directory, tool: formerName(tool), sessionID, args };
    const output = await viewOf(sessionID, first.text, { ...payload, output: first.text, metadata: result.metadata });
    if (output !== undefined) call.result = { ...result, content: [{ type: "text", text: output }, ...status] };
  });

  await addRules(host);
  const requests = ["context", "compaction", "generate", "title"] as const;
  await Promise.all(requests.map((kind) => host.session.hook(kind, redactNotices)));
  await host.session.hook("context", async (request) => noteRequest(request.sessionID, () => request.messages));
  // The interface for instructions is experimental, and a change to it must not stop the work.
  await host.session.hook("compaction", (request) => handOver(request).catch(() => undefined));
  await host.session.hook("prompt", async ({ sessionID }) => {
    const earlier = await host.session.context({ sessionID }).catch(() => undefined);
    if (earlier?.length === 0) await handOver({ sessionID }).catch(() => undefined);
  });
}

export default { id: SETUP.program, server, setup };
