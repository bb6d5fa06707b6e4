// @ts-check
// Tells rgt what Cline has read, and changes nothing. The installer overwrites this file.
import { execFile } from "node:child_process";

/** @type {{ program: string, binary: string, args: string[] }} */
const SETUP = JSON.parse("__SETUP__");
// Cline turns a plugin off that takes three seconds too often.
const TIMEOUT_MS = 2500;

/** @type {string | undefined} */
let cwd;

export default {
  name: SETUP.program,
  manifest: { capabilities: ["hooks"] },

  /**
   * @param {unknown} _api
   * @param {{ cwd?: string }} [context]
   */
  setup(_api, context) {
    cwd = context?.cwd;
  },

  hooks: {
    /**
     * @param {{ toolCall: { toolName: string }, input: unknown, result: { output: unknown } }} call
     * @returns {Promise<undefined>}
     */
    async afterTool({ toolCall, input, result }) {
      if (!Array.isArray(result.output)) return undefined;
      const succeeded = result.output.map((part) => part?.success === true);
      const payload = { hookName: "afterTool", cwd, tool_call: { name: toolCall.toolName, input }, succeeded };
      await new Promise((resolve) => {
        const child = execFile(SETUP.binary, SETUP.args, { timeout: TIMEOUT_MS }, resolve);
        child.stdin?.on("error", () => {}).end(JSON.stringify(payload));
      }).catch(() => {});
      return undefined;
    },
  },
};
