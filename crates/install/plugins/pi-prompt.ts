import { rules, SETUP } from "./caller.ts";

export interface Prompt {
  systemPrompt: string;
  systemPromptOptions?: { sections?: Record<string, string> };
}

/**
 * Adds the instructions as a section, so that Pi can append later changes to its prompt instead of rewriting it.
 * Before version 1 there are no sections, and this gives the whole prompt.
 */
export function withRules({ systemPrompt, systemPromptOptions }: Prompt): string | undefined {
  const text = rules();
  if (!text) return undefined;
  if (!systemPromptOptions?.sections) return `${systemPrompt}\n\n${text}`;
  systemPromptOptions.sections[SETUP.program] = text;
  return undefined;
}
