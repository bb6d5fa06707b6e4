// @ts-check
// A Cline plugin that hands each shell command to `__PROGRAM__ hook cline`. `__PROGRAM__ init` wrote it, and
// `__PROGRAM__ init --uninstall` removes it. If the program is gone, slow or fails, nothing changes.
import { execFile } from "node:child_process";

/** @typedef {{ query: string, result: string, error?: string }} Ran */
/** @typedef {{ role: string, content: { text?: string }[] }} Message */
/** @typedef {{ toolCall: { toolName: string }, input: unknown, snapshot?: { messages?: Message[] } }} Call */
/** @typedef {{ output: unknown }} Result */
/** @typedef {{ skip?: boolean, reason?: string, result?: string, error?: string }} Reply */

/** @type {string} */
const BINARY = "__BINARY__";
/** @type {string[]} */
const TOOLS = ["__TOOLS__"];
// Cline waits three seconds, and turns a plugin off that is late too often.
const TIMEOUT_MS = 2500;

/** @type {{ cwd?: string, session?: string }} */
let place = {};

/**
 * The mode that the user last wrote in, or nothing.
 * @param {Message[]} messages
 * @returns {string}
 */
function modeOf(messages) {
  const parts = messages.filter(({ role }) => role === "user").flatMap(({ content }) => content);
  const modes = parts.flatMap((part) => /^<user_input mode="(\w+)"/m.exec(part?.text ?? "")?.[1] ?? []);
  return modes.at(-1) ?? "";
}

/**
 * @param {object} event
 * @param {string} [mode]
 * @returns {Promise<Reply>}
 */
function ask(event, mode = "") {
  return new Promise((resolve) => {
    const options = { timeout: TIMEOUT_MS, maxBuffer: 1 << 24, env: { ...process.env, RTK_CLINE_MODE: mode } };
    const child = execFile(BINARY, ["hook", "cline"], options, (error, stdout) => {
      try {
        resolve(error ? {} : JSON.parse(stdout));
      } catch {
        resolve({});
      }
    });
    child.stdin?.on("error", () => {}).end(JSON.stringify({ ...place, ...event }));
  }).catch(() => ({}));
}

export default {
  name: "__PROGRAM__",
  manifest: { capabilities: ["hooks"] },

  /**
   * @param {unknown} _api
   * @param {{ cwd?: string, session?: { sessionId?: string } }} [context]
   */
  setup(_api, context) {
    place = { cwd: context?.cwd, session: context?.session?.sessionId };
  },

  hooks: {
    /**
     * @param {Call} call
     * @returns {Promise<Reply | undefined>}
     */
    async beforeTool({ toolCall, input, snapshot }) {
      if (!TOOLS.includes(toolCall.toolName)) return undefined;
      const tool_call = { name: toolCall.toolName, input };
      const reply = await ask({ hookName: "beforeTool", tool_call }, modeOf(snapshot?.messages ?? []));
      return reply.skip ? reply : undefined;
    },

    /**
     * @param {Call & { result: Result }} call
     * @returns {Promise<{ result: Result } | undefined>}
     */
    async afterTool({ toolCall, input, result }) {
      if (toolCall.toolName !== "run_commands" || !Array.isArray(result.output)) return undefined;
      const tool_call = { name: toolCall.toolName, input };
      const output = await Promise.all(
        result.output.map(async (/** @type {Ran} */ ran, /** @type {number} */ index) => {
          const reply = await ask({ hookName: "afterTool", tool_call, index, ran });
          return { ...ran, result: reply.result ?? ran.result, error: reply.error ?? ran.error };
        }),
      );
      return { result: { ...result, output } };
    },
  },
};
