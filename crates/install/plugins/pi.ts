// Passes Pi's tool calls to the hook. The installer overwrites this file.
import { ask, isFirstCopy, opening, redacted, SETUP } from "./caller.ts";
import { type Prompt, withRules } from "./pi-prompt.ts";
import { noteRequest, viewOf } from "./contexts.ts";
import { type Block, lineOfRead, redactedBlocks, viewOfBlocks } from "./results.ts";

interface Call {
  type: string;
  toolName: string;
  toolCallId: string;
  /** Set for a call that a script made. */
  parentToolCallId?: string;
  input: { command?: string; path?: string };
}

interface Events {
  before_agent_start: Prompt;
  before_provider_request: { payload: unknown };
  session_compact: object;
  turn_start: object;
  tool_call: Call;
  tool_result: Call & { content: Block[]; structuredContent?: unknown; isError: boolean };
}

interface Context {
  cwd: string;
  sessionManager: { getSessionId(): string; getBranch(): { message?: { role: string } }[] };
}

interface Message {
  customType: string;
  content: string;
  display: boolean;
}

interface Pi {
  on<Name extends keyof Events>(
    name: Name,
    handler: (event: Events[Name], context: Context) => Promise<object | undefined>,
  ): void;
  sendMessage(message: Message, options: { triggerTurn: boolean }): void;
}

function describe({ type, toolName, input }: Call, context: Context): object {
  return { type, toolName, input, cwd: context.cwd, sessionId: context.sessionManager.getSessionId() };
}

async function openingMessage({ cwd, sessionManager }: Context): Promise<Message | undefined> {
  const content = await opening(sessionManager.getSessionId(), cwd);
  return content ? { customType: SETUP.program, content, display: false } : undefined;
}

/** The shell line that prints what the call gives, which tells the hook what kind of text to expect. */
function lineOf({ toolName, input }: Call): string[] {
  const line = toolName === "bash" ? input.command : lineOfRead({ tool: toolName, input });
  return line ? [line] : [];
}

export default function register(pi: Pi): void {
  if (!isFirstCopy()) return;
  const linesOfScript = new Map<string, string[]>();

  pi.on("before_agent_start", async (prompt, context) => {
    const isNew = !context.sessionManager.getBranch().some(({ message }) => message?.role === "user");
    return { systemPrompt: withRules(prompt), message: isNew ? await openingMessage(context) : undefined };
  });

  pi.on("session_compact", async (_, context) => {
    const message = await openingMessage(context);
    if (message) pi.sendMessage(message, { triggerTurn: false });
    return undefined;
  });

  // A provider that does not show its request must not be taken to send the last one.
  pi.on("turn_start", async (_, { sessionManager }) => {
    noteRequest(sessionManager.getSessionId(), () => undefined);
    return undefined;
  });

  pi.on("before_provider_request", async ({ payload }, { sessionManager }) => {
    noteRequest(sessionManager.getSessionId(), () => payload);
    return undefined;
  });

  pi.on("tool_call", async (event, context) => {
    if (!SETUP.tools.includes(event.toolName)) return undefined;
    const { refusal } = await ask(describe(event, context));
    return refusal ? { block: true, reason: refusal } : undefined;
  });

  // Pi drops the structured content unless it comes back with the new text.
  pi.on("tool_result", async (event, context) => {
    const { toolName, toolCallId, parentToolCallId, content, structuredContent, isError } = event;
    // A script is a program, and gets raw results. What it then hands to the model is redacted.
    if (parentToolCallId) {
      linesOfScript.set(parentToolCallId, [...(linesOfScript.get(parentToolCallId) ?? []), ...lineOf(event)]);
      return undefined;
    }
    const scriptLine = linesOfScript.get(toolCallId)?.join("\n");
    linesOfScript.delete(toolCallId);
    // A command's result has several blocks if another extension has added to it, and then gets no view.
    if (scriptLine || toolName === "codemode" || (toolName === "bash" && content.length > 1)) {
      return { content: await redactedBlocks(content, context.cwd, scriptLine || event.input.command), structuredContent };
    }
    const sessionId = context.sessionManager.getSessionId();
    if (toolName !== "bash") {
      const isMcp = toolName.startsWith("mcp__");
      const view = await viewOfBlocks({ sessionId, cwd: context.cwd, tool: toolName, input: event.input, isMcp, isError }, content);
      return view === content ? undefined : { content: view, structuredContent };
    }
    const output = await viewOf(sessionId, content[0]?.text ?? "", { ...describe(event, context), content, isError });
    if (output === undefined) return undefined;
    return {
      content: [{ type: "text", text: output }],
      structuredContent: structuredContent && (await redacted(structuredContent, context.cwd, event.input.command)),
    };
  });
}
