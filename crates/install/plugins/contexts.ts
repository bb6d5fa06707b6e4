import { ask } from "./caller.ts";

/** What the hook has let into one conversation since that last lost something. */
interface Held {
  /** The hook folds repeats only among results with the same id. */
  id: string;
  sent: string[];
  unsent: string[];
  /** The latest request, until it is checked. It is read late, when every other plugin has had its way with it. */
  request?: () => unknown;
}

/** A server outlives its conversations. One that is dropped here only gets its results in full again. */
const MAX_CONVERSATIONS = 32;
const conversations = new Map<string, Held>();

function fresh(): Held {
  return { id: crypto.randomUUID(), sent: [], unsent: [] };
}

function addStrings(value: unknown, strings: Set<string>): Set<string> {
  if (typeof value === "string") strings.add(value);
  else if (value && typeof value === "object" && !ArrayBuffer.isView(value)) {
    for (const field of Object.values(value)) addStrings(field, strings);
  }
  return strings;
}

function hasLostNothing({ request, sent }: Held): boolean {
  if (!request) return true;
  try {
    const strings = addStrings(request(), new Set());
    return sent.every((text) => strings.has(text) || [...strings].some((longer) => longer.includes(text)));
  } catch {
    return false;
  }
}

/**
 * Notes what the model is about to be sent. Looking for earlier results in it finds every loss, whatever its cause:
 * a compaction, an undo, a cut, pruning, or another plugin.
 */
export function noteRequest(conversation: string, request: () => unknown): void {
  const { id, sent, unsent } = conversations.get(conversation) ?? fresh();
  conversations.delete(conversation);
  conversations.set(conversation, { id, sent: sent.concat(unsent), unsent: [], request });
  const [oldest] = conversations.keys();
  if (oldest && conversations.size > MAX_CONVERSATIONS) conversations.delete(oldest);
}

/** The view of `text`, which the payload describes, or nothing if it stays as it is. */
export async function viewOf(conversation: string, text: string, payload: object): Promise<string | undefined> {
  const held = conversations.get(conversation);
  if (held) Object.assign(held, hasLostNothing(held) ? {} : fresh(), { request: undefined });
  const { output, hasFailed } = await ask({ ...payload, contextId: held?.id });
  const now = conversations.get(conversation);
  // A hook that was stopped may have noted a view that the model never gets.
  if (now && hasFailed) Object.assign(now, fresh());
  else now?.unsent.push(output ?? text);
  return output;
}
