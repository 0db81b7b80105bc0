// Every way in which a turn can end, and the status that it gives. The first group is the CLI's `terminal_reason`. The
// agent names the rest from other signs, in `lib/stream/messages/ending.ts`.

export type Ending =
  | { status: 'succeeded' }
  | {
      status: 'failed' | 'interrupted';
      /** What happened, as a sentence without a full stop. */
      what: string;
      /** What a person should try first. */
      advice: string;
    };

const failed = (what: string, advice: string): Ending => ({ status: 'failed', what, advice });
const interrupted = (what: string, advice: string): Ending => ({ status: 'interrupted', what, advice });

const RESUME = 'resume the session if the work is not done';

const ENDINGS = new Map<string, Ending>(
  Object.entries({
    completed: { status: 'succeeded' },
    aborted_streaming: interrupted('Interrupted while the model was answering', RESUME),
    aborted_tools: interrupted('Interrupted while a tool was running', RESUME),
    hook_stopped: interrupted('A hook stopped the turn', 'check the hook, then resume the session'),
    stop_hook_prevented: interrupted('A Stop hook ended the run', 'check the hook, then resume the session'),
    tool_deferred: interrupted('A hook deferred a tool call', 'resume the session to run the call'),
    background_requested: interrupted('The turn was moved to the background', 'look for the session that continues it'),
    api_error: failed('The API request failed', 'read the error in the session'),
    model_error: failed('The request to the model failed', 'read the error in the session'),
    max_turns: failed('Stopped at its limit of turns', 'raise `--max-turns` or narrow the task'),
    budget_exhausted: failed('Stopped at its budget', 'raise `--max-budget-usd` or narrow the task'),
    five_hour_line_reached: failed('Stopped near the 5-hour usage limit', 'resume the session after the limit resets'),
    blocking_limit: failed('The context window is full', 'turn on auto-compact or split the task'),
    prompt_too_long: failed('The prompt is too long for the model', 'give it less input or split the task'),
    rapid_refill_breaker: failed(
      'The context filled again right after each compaction',
      'have it read smaller files and outputs',
    ),
    image_error: failed('An image could not be sent to the model', 'shrink or remove the image'),
    malformed_tool_use_exhausted: failed(
      'The model kept making tool calls that could not be parsed',
      'run it again, or try another model',
    ),
    structured_output_retry_exhausted: failed(
      'The answer never matched `--json-schema`',
      'simplify the schema or explain it in the prompt',
    ),
    tool_deferred_unavailable: failed(
      'The deferred tool is no longer available',
      'restore the tool or its MCP server, then resume',
    ),
    turn_setup_failed: failed('The turn could not be set up', 'run the same command by hand on the host'),
    conversation_ended: failed('The model ended the conversation', 'read its last message, and start a new session'),

    command_done: { status: 'succeeded' },
    command_failed: failed(
      'The slash command was refused or failed',
      'check that it exists and that its tools are allowed',
    ),
    prompt_blocked: failed('A hook blocked the prompt', 'change the prompt or the UserPromptSubmit hook'),
    no_answer: failed(
      'The turn ended on a tool call, with no answer',
      'resume the session, and upgrade the CLI if it happens again',
    ),
    refusal: failed('The model refused the request', 'reword the task, or try another model'),
    answer_cut: failed(
      'The answer was cut off at the output limit',
      'raise `CLAUDE_CODE_MAX_OUTPUT_TOKENS` or ask for less',
    ),
  } satisfies Record<string, Ending>),
);

/** Returns undefined for a name that this release does not know. */
export const endingOf = (name: string | undefined): Ending | undefined => ENDINGS.get(name ?? '');
