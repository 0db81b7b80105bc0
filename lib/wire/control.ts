// The commands that the server may send to a run's agent, and the outcomes that the agent reports.
export const CONTROL_PATH = '/api/v1/control';

export const COMMAND_TYPES = ['stop', 'interrupt', 'message', 'new_topic'] as const;
export type CommandType = (typeof COMMAND_TYPES)[number];

/** The agent enforces these limits by itself, without the server. */
export const RUN_LIMITS = ['max_silence', 'max_duration', 'max_cost'] as const;
export type RunLimit = (typeof RUN_LIMITS)[number];

export const CONTROL_OUTCOMES = ['done', 'refused', 'input_closed', 'expired'] as const;
export type ControlOutcome = (typeof CONTROL_OUTCOMES)[number];

/** A command or an answer that has not reached its agent within this time is dropped. */
export const COMMAND_TTL_MS = 60_000;

export const MAX_MESSAGE_LENGTH = 16_000;

/** How long the server holds a poll open when it has no command. It is shorter than the usual proxy timeout. */
export const POLL_HOLD_MS = 20_000;
