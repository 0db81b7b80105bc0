// Acting on a run: what the server may ask of an agent, and what the agent says came of it.
export const CONTROL_PATH = '/api/v1/control';

export const COMMAND_TYPES = ['stop', 'interrupt', 'message', 'new_topic'] as const;
export type CommandType = (typeof COMMAND_TYPES)[number];

/** The host's own brakes, which need no server. */
export const RUN_LIMITS = ['max_silence', 'max_duration'] as const;
export type RunLimit = (typeof RUN_LIMITS)[number];

export const CONTROL_OUTCOMES = ['done', 'refused', 'input_closed', 'expired'] as const;
export type ControlOutcome = (typeof CONTROL_OUTCOMES)[number];

export const MAX_MESSAGE_LENGTH = 16_000;

/** How long the server holds a poll that it has nothing for. Less than the time after which proxies give up. */
export const POLL_HOLD_MS = 20_000;

export interface Command {
  id: string;
  type: CommandType;
  text?: string;
  /** What is left of its life. An age, since the two clocks may differ. */
  validForMs: number;
}
