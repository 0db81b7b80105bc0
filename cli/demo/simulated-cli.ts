// This simulates Claude Code for the demo and the benchmarks, so it writes the CLI's own stream-json.
import { sum } from '@/lib/base/collections';
import { toDollars } from '@/lib/base/money';
import { MINUTE, toIso } from '@/lib/base/time';
import { FIRST_PARTY } from '@/lib/costs/providers';
import { PRICES } from '@/lib/pricing/built-in';
import { billFor, billTotal } from '@/lib/pricing/pricing';
import { NO_TOKENS, plus, type Tokens } from '@/lib/wire/tokens';
import { BRANCHES, folderOf, hostSetupOf, type Project } from './fleet';
import type { Random } from './random';
import type { ToolUse } from './work';

const TOOLS = ['Task', 'Bash', 'Edit', 'Glob', 'Grep', 'Read', 'TodoWrite', 'WebFetch', 'WebSearch', 'Write'];

const apiUsage = (tokens: Tokens): object => ({
  input_tokens: tokens.input,
  output_tokens: tokens.output,
  cache_read_input_tokens: tokens.cacheRead,
  cache_creation_input_tokens: tokens.cacheWrite,
});

const MESSAGE_ID_PREFIXES = { [FIRST_PARTY]: 'msg_', bedrock: 'msg_bdrk_', vertex: 'msg_vrtx_' };
const SUBAGENT_MODEL = 'claude-haiku-4-5';
const CACHE_LIFETIME_MS = 5 * MINUTE;

/** Holds the state of the main conversation or of a subagent's. */
interface Conversation {
  model: string;
  context: number;
  cachedAt: number;
  callId: string;
  parentCallId?: string;
}

/** Each method returns one line of output, stamped with the time from `now`. */
export class SimulatedCli {
  readonly sessionId: string;
  readonly servers: string[];
  private readonly listedServers: string[];
  private readonly hostSetup: ReturnType<typeof hostSetupOf>;
  private readonly main: Conversation;
  private conversation: Conversation;
  private turn = { startedAt: 0, steps: 0, used: new Map<string, Tokens>() };
  private readonly used = new Map<string, Tokens>();

  constructor(
    readonly project: Project,
    host: string,
    private readonly random: Random,
    private readonly now: () => number,
  ) {
    this.sessionId = random.uuid();
    this.hostSetup = hostSetupOf(host, Date.now() - now());
    this.listedServers = project.mcpServers.filter((server) => server !== this.hostSetup.removedServer);
    this.servers = this.listedServers.filter((server) => server !== this.hostSetup.brokenServer);
    this.main = { model: project.model, context: 0, cachedAt: 0, callId: '' };
    this.conversation = this.main;
  }

  get lastCallId(): string {
    return this.conversation.callId;
  }

  init(version = this.hostSetup.version): string {
    this.turn = { startedAt: this.now(), steps: 0, used: new Map() };
    return this.line({
      type: 'system',
      subtype: 'init',
      cwd: folderOf(this.project),
      gitBranch: this.used.size === 0 ? this.random.pick(BRANCHES) : undefined,
      model: this.project.model,
      tools: [...TOOLS, ...this.servers.map((server) => `mcp__${server}__search`)],
      mcp_servers: this.listedServers.map((name) => ({
        name,
        status: this.servers.includes(name) ? 'connected' : 'failed',
      })),
      permissionMode: 'acceptEdits',
      apiKeySource: 'ANTHROPIC_API_KEY',
      claude_code_version: version,
    });
  }

  /**
   * With true, later lines belong to the subagent that the last call started. With false, they belong to the main
   * conversation again.
   */
  delegate(isDelegating: boolean): void {
    this.conversation = isDelegating
      ? { model: SUBAGENT_MODEL, context: 0, cachedAt: 0, callId: '', parentCallId: this.main.callId }
      : this.main;
  }

  compaction(): string {
    const compact_metadata = { trigger: 'auto', pre_tokens: this.main.context };
    this.main.context = 0;
    return this.line({ type: 'system', subtype: 'compact_boundary', compact_metadata });
  }

  get isContextFull(): boolean {
    return this.main.context > 170_000;
  }

  prompt(text: string): string {
    return this.line({ type: 'user', isReplay: true, message: { role: 'user', content: text } });
  }

  call({ say, name, input }: ToolUse): string {
    this.conversation.callId = `toolu_${this.random.hex(24)}`;
    return this.reply([
      ...(say ? [{ type: 'text', text: say }] : []),
      { type: 'tool_use', id: this.conversation.callId, name, input },
    ]);
  }

  toolResult({ output, isError = false, details }: ToolUse): string {
    const block = { type: 'tool_result', tool_use_id: this.conversation.callId, content: output, is_error: isError };
    return this.line({ type: 'user', message: { role: 'user', content: [block] }, tool_use_result: details });
  }

  answer(text: string): string {
    return this.reply([{ type: 'text', text }]);
  }

  retry(attempt: number, delayMs: number, status = 529): string {
    return this.line({
      type: 'system',
      subtype: 'api_retry',
      attempt,
      max_retries: 10,
      retry_delay_ms: delayMs,
      error_status: status,
      error: status === 529 ? 'overloaded' : status === 429 ? 'rate_limit' : 'server_error',
    });
  }

  system(subtype: string): string {
    return this.line({ type: 'system', subtype });
  }

  sessionState(state: 'requires_action' | 'running'): string {
    return this.line({ type: 'system', subtype: 'session_state_changed', state });
  }

  usageLimit(resetsAt: number): string {
    const seconds = Math.round(resetsAt / 1000);
    const info = {
      status: 'rejected',
      rateLimitType: 'five_hour',
      resetsAt: seconds,
      isUsingOverage: false,
      unifiedWindows: {
        five_hour: { utilization: 1, resetsAt: seconds },
        seven_day: { utilization: 0.64, resetsAt: seconds + 3 * 86_400 },
      },
    };
    return this.line({ type: 'rate_limit_event', rate_limit_info: info });
  }

  apiError(error: string, status: number, text: string): string {
    return this.line({
      type: 'assistant',
      error,
      api_error_status: status,
      message: { model: '<synthetic>', content: [{ type: 'text', text }] },
    });
  }

  result(outcome: object): string {
    const totals = this.modelUsage(this.used);
    return this.line({
      type: 'result',
      subtype: 'success',
      is_error: false,
      terminal_reason: 'completed',
      result_index: 0,
      ...outcome,
      num_turns: this.turn.steps,
      duration_ms: this.now() - this.turn.startedAt,
      total_cost_usd: sum(Object.values(totals).map(({ costUSD }) => costUSD)),
      usage: apiUsage(this.turn.used.get(this.project.model) ?? NO_TOKENS),
      modelUsage: totals,
      model_usage_since_last_result: this.modelUsage(this.turn.used),
    });
  }

  private modelUsage(used: Map<string, Tokens>): Record<string, { costUSD: number }> {
    const entries = [...used].map(([model, tokens]) => {
      const bill = billFor(PRICES, model, tokens, { at: this.now(), fast: false, usOnly: false, promptSize: 0 });
      const { input, output, cacheRead, cacheWrite } = tokens;
      const counts = {
        inputTokens: input,
        outputTokens: output,
        cacheReadInputTokens: cacheRead,
        cacheCreationInputTokens: cacheWrite,
      };
      return [
        model,
        { ...counts, provider: this.project.provider ?? FIRST_PARTY, costUSD: toDollars(bill ? billTotal(bill) : 0) },
      ] as const;
    });
    return Object.fromEntries(entries);
  }

  private reply(content: object[]): string {
    const { random, conversation } = this;
    const added = conversation.context === 0 ? random.between(19_000, 24_000) : random.between(600, 9000);
    const cacheRead = this.now() - conversation.cachedAt < CACHE_LIFETIME_MS ? conversation.context : 0;
    const cacheWrite = conversation.context + added - cacheRead;
    const tokens = {
      ...NO_TOKENS,
      input: random.between(3, 12),
      output: random.between(120, 2600),
      cacheRead,
      cacheWrite,
    };
    conversation.context += added;
    conversation.cachedAt = this.now();
    for (const used of [this.used, this.turn.used])
      used.set(conversation.model, plus(used.get(conversation.model) ?? NO_TOKENS, tokens));
    if (conversation === this.main) this.turn.steps++;
    // As in the real stream, a message has a placeholder for its output tokens, and only the result has the true count.
    const usage = apiUsage({ ...tokens, output: 1 });
    return this.line({
      type: 'assistant',
      message: {
        id: MESSAGE_ID_PREFIXES[this.project.provider ?? FIRST_PARTY] + random.hex(24),
        model: conversation.model,
        role: 'assistant',
        content,
        usage,
      },
    });
  }

  private line(message: object): string {
    const envelope = {
      session_id: this.sessionId,
      uuid: this.random.uuid(),
      parent_tool_use_id: this.conversation.parentCallId,
    };
    return `${JSON.stringify({ ...message, ...envelope, timestamp: toIso(this.now()) })}\n`;
  }
}
