// Tracks what the doubts about a success are based on: how the last turn closed, and whether anything was changed.
import type { SessionEvent } from '@/lib/events/event';

export interface Signs {
  /** Some call in the session produced output. */
  hasOutput?: boolean;
  /** The turn's last tool call, if that was a command which failed. */
  failedCommand?: { exitCode: number; eventKey: string };
  /** The turn's last answer, if the agent read a meaning in it. */
  closing?: { name: string; eventKey: string };
}

export function foldSigns(
  signs: Signs | undefined,
  { meta, key: eventKey, subagent }: SessionEvent,
): Signs | undefined {
  const hasOutput = signs?.hasOutput || (meta.kind === 'user' && meta.results.some(({ produced }) => produced));
  if (subagent) return hasOutput ? { ...signs, hasOutput } : signs;
  if (meta.kind === 'assistant' && !meta.synthetic)
    return { ...signs, closing: meta.closing ? { name: meta.closing, eventKey } : undefined };
  if (meta.kind === 'user' && meta.role === 'results') {
    const exitCode = meta.results.at(-1)?.exitCode;
    return { hasOutput, failedCommand: exitCode ? { exitCode, eventKey } : undefined };
  }
  const beginsTurn = meta.kind === 'init' || (meta.kind === 'user' && (meta.role === 'prompt' || meta.isFromTask));
  return beginsTurn ? { hasOutput } : signs;
}
