// Passes OpenCode's and Kilo Code's tool calls to the hook. The installer overwrites this file.
import { fileURLToPath } from "node:url";
import { ask, forgetOpening, isFirstCopy, opening, SETUP } from "./caller.ts";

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

interface Notice {
  type: string;
  properties?: { sessionID?: string; info?: { id?: string; parentID?: string } };
}

interface Result {
  output: string;
  metadata?: { exit?: number | null; outputPath?: string };
}

/** Bash expands the variable that holds this. */
const LINGER = fileURLToPath(new URL(`${SETUP.program}.bash`, import.meta.url)).replace(/[$`\\]/g, "\\$&");

async function server({ directory }: { directory: string }): Promise<object> {
  if (!isFirstCopy()) return {};
  let config: Config | undefined;
  const agentOfSession = new Map<string, string>();
  const subagents = new Set<string | undefined>();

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

    async "chat.message"({ sessionID }: Call, { message }: { message: { agent: string } }): Promise<void> {
      agentOfSession.set(sessionID, message.agent);
    },

    async event({ event: { type, properties } }: { event: Notice }): Promise<void> {
      if (type === "session.created" && properties?.info?.parentID) subagents.add(properties.info.id);
      if (type === "session.compacted" && properties?.sessionID) forgetOpening(properties.sessionID);
    },

    async "experimental.chat.system.transform"(
      { sessionID }: Partial<Call>,
      { system }: { system: string[] },
    ): Promise<void> {
      const text = sessionID && !subagents.has(sessionID) && (await opening(sessionID, directory));
      if (text) system.push(text);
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

    async "tool.execute.after"({ tool, sessionID, args }: Call & { args: unknown }, result: Result): Promise<void> {
      if (tool !== "bash") return;
      const metadata = { exit: result.metadata?.exit, outputPath: result.metadata?.outputPath };
      const payload = { event: "tool.execute.after", directory, tool, sessionID, args, output: result.output, metadata };
      result.output = (await ask(payload)).output ?? result.output;
    },
  };
}

export default { id: SETUP.program, server };
