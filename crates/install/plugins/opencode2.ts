import { rules } from "./caller.ts";

/** What the plugins use of OpenCode 2's interface. */
export interface Host {
  location: { directory: string };
  agent: { get(input: { agentID: string }): Promise<{ data?: { permissions?: Rule[] } }> };
  storage: { get(key: string): Promise<unknown>; set(key: string, value: unknown): Promise<void> };
  /** Version 1 may call `setup` as well, without these. */
  tool?: {
    hook(name: "execute.before", callback: (call: ToolCall) => Promise<void>): Promise<unknown>;
    hook(name: "execute.after", callback: (call: ToolCall & { result?: ToolResult }) => Promise<void>): Promise<unknown>;
  };
  session: {
    get(input: { sessionID: string }): Promise<{ parentID?: string; permissions?: Rule[] }>;
    context(input: { sessionID: string }): Promise<unknown[]>;
    instructions: { entry: { put(input: { sessionID: string; key: string; value: string }): Promise<void> } };
    hook(name: "prompt", callback: (prompt: { sessionID: string }) => Promise<void>): Promise<unknown>;
    hook(name: RequestKind, callback: (request: ModelRequest) => Promise<void>): Promise<unknown>;
  };
}

export type RequestKind = "context" | "compaction" | "generate" | "title";

export interface Rule {
  action: string;
  resource: string;
  effect: string;
}

export interface ToolCall {
  id: string;
  tool: string;
  sessionID: string;
  agent: string;
  input: unknown;
}

export interface Text {
  type: string;
  text?: string;
}

export interface ToolResult {
  content: Text[];
  metadata?: { status?: string; exit?: number; truncated?: boolean };
}

export interface ModelRequest {
  sessionID: string;
  system: Text[];
  messages: { role: string; content: Text[] }[];
}

/** The hook knows the tools by their names in version 1. */
export function formerName(tool: string): string {
  return tool === "shell" ? "bash" : tool;
}

export async function addRules(host: Host): Promise<void> {
  await host.session.hook("context", async ({ system }) => {
    const text = rules();
    if (text) system.push({ type: "text", text });
  });
}
