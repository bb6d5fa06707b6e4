import { redacted } from "./caller.ts";
import { viewOf } from "./contexts.ts";

/** A finished call of any tool but the shell. */
export interface Finished {
  sessionId: string;
  cwd: string;
  tool: string;
  input: unknown;
  isMcp?: boolean;
  isError?: boolean;
}

/** A part of a result, as MCP has it. */
export interface Block {
  type: string;
  text?: string;
  resource?: { text?: string };
}

export async function viewOfText(call: Finished, text: string): Promise<string> {
  return (await viewOf(call.sessionId, text, { event: "result", ...call, text })) ?? text;
}

/** Only text is redacted. `line` is what printed it. */
export async function redactedBlocks(blocks: Block[], cwd: string, line?: string): Promise<Block[]> {
  const texts = await redacted(blocks.map(({ text, resource }) => text ?? resource?.text), cwd, line);
  return blocks.map((block, index) => {
    if (block.text) return { ...block, text: texts[index] };
    return block.resource?.text ? { ...block, resource: { ...block.resource, text: texts[index] } } : block;
  });
}

/** A result with a picture, a document or another plugin's addition keeps its parts, and is only redacted. */
export async function viewOfBlocks(call: Finished, blocks: Block[]): Promise<Block[]> {
  const isText = blocks.every(({ type }) => type === "text");
  if (!isText || (blocks.length > 1 && !call.isMcp)) return redactedBlocks(blocks, call.cwd, lineOfRead(call));
  const text = blocks.map((block) => block.text).join("\n");
  const view = await viewOfText(call, text);
  return view === text ? blocks : [{ ...blocks[0], type: "text", text: view }];
}

/** For a file read, the shell line that prints the same, which tells the hook what kind of text to expect. */
export function lineOfRead({ tool, input }: Pick<Finished, "tool" | "input">): string | undefined {
  const path = tool === "read" && (input as { path?: unknown }).path;
  return typeof path === "string" ? `cat '${path.replaceAll("'", "'\\''")}'` : undefined;
}
