import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

/** What the installer fills in. */
interface Setup {
  program: string;
  binary: string;
  /** What the binary is called with. */
  args: string[];
  /** The tools whose calls the hook is asked about. */
  tools: string[];
  /** A file of instructions for the model, which need not exist. */
  rules: string | null;
}

interface Reply {
  refusal?: string;
  output?: string;
  redacted?: unknown;
  context?: string;
  hasFailed?: boolean;
}

export const SETUP = JSON.parse("__SETUP__") as Setup;
const TIMEOUT_MS = 10_000;

/**
 * A global and a project's copy may both be loaded, and a view must be made once. The first copy takes the job, for
 * that folder: one server may work in many. A client that loads the file again adds a query to its address.
 */
export function isFirstCopy(folder = ""): boolean {
  const claims = globalThis as unknown as Record<symbol, string | undefined>;
  const key = Symbol.for(`${SETUP.program}.plugin ${folder}`);
  const file = new URL(import.meta.url).pathname;
  return existsSync(SETUP.binary) && (claims[key] ??= file) === file;
}

/** The hook's reply. It asks for nothing if the program is gone, slow or broken, so that the work goes on. */
export async function ask(payload: object, variables: Record<string, string> = {}): Promise<Reply> {
  try {
    const reply = await new Promise<string>((resolve) => {
      const env = { ...process.env, ...variables };
      const options = { env, timeout: TIMEOUT_MS, killSignal: "SIGKILL" as const, maxBuffer: Infinity };
      const child = execFile(SETUP.binary, SETUP.args, options, (error, stdout) => {
        resolve(error ? "" : stdout);
      });
      // A program that leaves early closes the pipe, and the callback above reports that.
      child.stdin?.on("error", () => undefined).end(JSON.stringify(payload));
    });
    return { ...(JSON.parse(reply) as Reply) };
  } catch {
    return { hasFailed: true };
  }
}

/** The instructions for the model, or nothing. */
export function rules(): string {
  try {
    return SETUP.rules ? readFileSync(SETUP.rules, "utf8") : "";
  } catch {
    return "";
  }
}

/**
 * The working state, for a conversation that starts or was compacted. It changes over time, so it must go where the
 * client stores it with the conversation: a system prompt is built anew on a resume.
 */
export async function opening(sessionId: string, cwd: string): Promise<string | undefined> {
  return (await ask({ event: "opening", sessionId, cwd })).context;
}

/** The content without its secrets. `line` is what printed it. */
export async function redacted<Content>(content: Content, cwd: string, line?: string): Promise<Content> {
  return ((await ask({ event: "redact", content, cwd, line })).redacted as Content | undefined) ?? content;
}
