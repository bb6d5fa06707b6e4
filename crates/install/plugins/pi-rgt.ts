// Tells rgt what Pi has read. The installer overwrites this file.
import { ask, isFirstCopy, SETUP } from "./caller.ts";
import { type Prompt, withRules } from "./pi-prompt.ts";

interface Events {
  before_agent_start: Prompt & { type: string };
  tool_result: { type: string; toolName: string; input: unknown; isError: boolean };
}

interface Context {
  cwd: string;
  sessionManager: { getSessionId(): string };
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
  sendMessage(message: Message, options: { deliverAs: "steer" }): void;
}

/** The note for the model, if the hook has one. */
async function report(event: object, { cwd, sessionManager }: Context): Promise<Message | undefined> {
  const { context } = await ask({ ...event, cwd, sessionId: sessionManager.getSessionId() });
  return context ? { customType: SETUP.program, content: context, display: true } : undefined;
}

export default function register(pi: Pi): void {
  if (!isFirstCopy()) return;

  pi.on("before_agent_start", async (prompt, context) => ({
    message: await report({ type: prompt.type }, context),
    systemPrompt: withRules(prompt),
  }));

  pi.on("tool_result", async ({ type, toolName, input, isError }, context) => {
    const message = await report({ type, toolName, input, isError }, context);
    if (message) pi.sendMessage(message, { deliverAs: "steer" });
    return undefined;
  });
}
