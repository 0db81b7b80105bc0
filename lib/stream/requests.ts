// The requests with which the CLI asks a person, and the replies that it takes.
import type { AnswerType, WaitKind } from '@/lib/wire/waits';
import { isUnattendedEntrypoint } from './messages/envelope';
import { type Fields, fields, isFields, list, type Message, name, parseJson, sessionIdOf, text } from './raw';

/** A tool call that needs a person's answer. */
export interface ToolRequest {
  tool: string;
  input: Fields;
  callId?: string;
}

export interface Answer {
  type: AnswerType;
  /** The message of a denial. */
  text?: string;
  answers?: string[];
}

export interface Question {
  text: string;
  options: { label: string; description?: string }[];
  takesSeveral: boolean;
}

const DEFAULT_DENIAL = 'The request was denied from the Runvigil dashboard.';

export function waitKindOf(tool: string): WaitKind {
  if (tool === 'AskUserQuestion') return 'question';
  return tool === 'ExitPlanMode' ? 'plan' : 'permission';
}

export function questionsIn(input: unknown): Question[] {
  return list(fields(input).questions)
    .map(fields)
    .map(({ question, options, multiSelect }) => ({
      text: text(question) ?? '',
      options: list(options)
        .map(fields)
        .map(({ label, description }) => ({ label: text(label) ?? '', description: text(description) })),
      takesSeveral: multiSelect === true,
    }));
}

/** Reads what the CLI gives a hook. Returns undefined for any event but a permission request. */
export function readHookInput(json: string): (ToolRequest & { sessionId: string; cwd?: string }) | undefined {
  const given = fields(parseJson(json));
  const [sessionId, tool, input] = [sessionIdOf(given), name(given.tool_name), given.tool_input];
  return given.hook_event_name === 'PermissionRequest' && sessionId && tool && isFields(input)
    ? { sessionId, tool, input, callId: name(given.tool_use_id), cwd: text(given.cwd) }
    : undefined;
}

/** Reads from a hook's environment whether the CLI that started it is unattended. */
export const isUnattendedHook = (env: Record<string, string | undefined>): boolean | undefined =>
  isUnattendedEntrypoint(env.CLAUDE_CODE_ENTRYPOINT || undefined);

/** Reads the request that the CLI writes to its output when its caller answers for the person. */
export function readStreamRequest(message: Message): (ToolRequest & { id: string }) | undefined {
  const request = fields(message.request);
  const [id, tool] = [name(message.request_id), name(request.tool_name)];
  return message.type === 'control_request' && request.subtype === 'can_use_tool' && id && tool
    ? { id, tool, input: fields(request.input), callId: name(request.tool_use_id) }
    : undefined;
}

/** Returns the id of the request that a line of the CLI's input answers, or that a line of its output cancels. */
export function settledRequestIn({ type, response, request_id }: Fields): string | undefined {
  if (type === 'control_response') return name(fields(response).request_id);
  return type === 'control_cancel_request' ? name(request_id) : undefined;
}

/**
 * Returns the CLI's form of an answer, or undefined if the answer does not fit the request. The input is always the
 * host's own copy, so that the server cannot change what runs.
 */
export function decisionFor({ tool, input }: ToolRequest, { type, text, answers = [] }: Answer): object | undefined {
  if (type === 'deny') return { behavior: 'deny', message: text || DEFAULT_DENIAL };
  const isQuestion = waitKindOf(tool) === 'question';
  if (type === 'allow') return isQuestion ? undefined : { behavior: 'allow', updatedInput: input };
  const questions = questionsIn(input);
  if (!isQuestion || answers.length !== questions.length) return undefined;
  const byQuestion = Object.fromEntries(questions.map((question, index) => [question.text, answers[index]]));
  return { behavior: 'allow', updatedInput: { ...input, answers: byQuestion } };
}

export const hookOutput = (decision: object): string =>
  `${JSON.stringify({ hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } })}\n`;

export const responseLine = (id: string, decision: object): string =>
  `${JSON.stringify({ type: 'control_response', response: { subtype: 'success', request_id: id, response: decision } })}\n`;
