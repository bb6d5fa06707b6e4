// Tells rgt what OpenCode or Kilo Code has read. The installer overwrites this file.
import { ask, isFirstCopy, SETUP } from "./caller.ts";
import { addRules, formerName, type Host } from "./opencode2.ts";

interface Call {
  tool: string;
  sessionID: string;
  args: unknown;
}

interface Result {
  output?: string;
  metadata?: { exit?: number | null; outputPath?: string };
}

/** Where version 1 starts. */
async function server({ directory }: { directory: string }): Promise<object> {
  if (!isFirstCopy(directory)) return {};
  return {
    async config(merged: { instructions?: string[] }): Promise<void> {
      if (SETUP.rules) merged.instructions = [...(merged.instructions ?? []), SETUP.rules];
    },

    async "tool.execute.after"({ tool, sessionID, args }: Call, result?: Result): Promise<void> {
      if (typeof result?.output !== "string") return;
      const metadata = { exit: result.metadata?.exit, outputPath: result.metadata?.outputPath };
      const { context } = await ask({ event: "tool.execute.after", directory, tool, sessionID, args, metadata });
      if (context) result.output += `\n\n${context}`;
    },
  };
}

/** Where version 2 starts. */
async function setup(host: Host): Promise<void> {
  const directory = host.location?.directory;
  if (!host.tool || !isFirstCopy(directory)) return;
  await addRules(host);
  await host.tool.hook("execute.after", async (call) => {
    const { sessionID, input: args, result } = call;
    if (!result) return;
    const [tool, metadata] = [formerName(call.tool), { exit: result.metadata?.exit }];
    const { context } = await ask({ event: "tool.execute.after", directory, tool, sessionID, args, metadata });
    if (context) call.result = { ...result, content: [...result.content, { type: "text", text: context }] };
  });
}

export default { id: SETUP.program, server, setup };
