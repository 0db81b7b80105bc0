// Stands in for Claude Code in the demo, and so writes the CLI's own stream-json.
import { toDollars } from '@/lib/costs/money';
import { PRICES } from '@/lib/costs/price-table';
import { billFor, billTotal } from '@/lib/costs/pricing';
import { NO_TOKENS, plus, type Tokens } from '@/lib/wire/tokens';
import { folderOf, type Project, type ToolUse } from './fleet';
import type { Random } from './random';

const TOOLS = ['Task', 'Bash', 'Edit', 'Glob', 'Grep', 'Read', 'TodoWrite', 'WebFetch', 'WebSearch', 'Write'];

const apiUsage = (tokens: Tokens): object => ({
  input_tokens: tokens.input,
  output_tokens: tokens.output,
  cache_read_input_tokens: tokens.cacheRead,
  cache_creation_input_tokens: tokens.cacheWrite,
});

/** Each method gives one line of output, written at the moment that `now` tells. */
export class SimulatedCli {
  readonly sessionId: string;
  private readonly startedAt: number;
  private used = NO_TOKENS;
  private context = 0;
  private steps = 0;
  private callId = '';

  constructor(
    readonly project: Project,
    private readonly random: Random,
    private readonly now: () => number,
  ) {
    this.sessionId = random.uuid();
    this.startedAt = now();
  }

  init(failedServer?: string): string {
    const { model, mcpServers } = this.project;
    return this.line({
      type: 'system',
      subtype: 'init',
      cwd: folderOf(this.project),
      model,
      tools: TOOLS,
      mcp_servers: mcpServers.map((server) => ({
        name: server,
        status: server === failedServer ? 'failed' : 'connected',
      })),
      permissionMode: 'acceptEdits',
      apiKeySource: 'ANTHROPIC_API_KEY',
      claude_code_version: '2.1.358',
    });
  }

  prompt(text: string): string {
    return this.line({ type: 'user', isReplay: true, message: { role: 'user', content: text } });
  }

  call({ say, name, input }: ToolUse): string {
    this.callId = `toolu_${this.random.hex(24)}`;
    return this.reply([
      ...(say ? [{ type: 'text', text: say }] : []),
      { type: 'tool_use', id: this.callId, name, input },
    ]);
  }

  toolResult({ output, isError = false }: ToolUse): string {
    const block = { type: 'tool_result', tool_use_id: this.callId, content: output, is_error: isError };
    return this.line({ type: 'user', message: { role: 'user', content: [block] } });
  }

  answer(text: string): string {
    return this.reply([{ type: 'text', text }]);
  }

  retry(attempt: number, delayMs: number): string {
    return this.line({
      type: 'system',
      subtype: 'api_retry',
      attempt,
      max_retries: 10,
      retry_delay_ms: delayMs,
      error_status: 529,
      error: 'overloaded',
    });
  }

  usageLimit(resetsAt: number): string {
    const info = {
      status: 'rejected',
      rateLimitType: 'five_hour',
      resetsAt: Math.round(resetsAt / 1000),
      isUsingOverage: false,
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
    const { model } = this.project;
    const { input, output, cacheRead, cacheWrite } = this.used;
    const bill = billFor(PRICES, model, this.used, { at: this.now(), fast: false, usOnly: false, promptSize: 0 });
    const costUSD = toDollars(bill ? billTotal(bill) : 0);
    return this.line({
      type: 'result',
      subtype: 'success',
      is_error: false,
      terminal_reason: 'completed',
      ...outcome,
      num_turns: this.steps,
      duration_ms: this.now() - this.startedAt,
      total_cost_usd: costUSD,
      usage: apiUsage(this.used),
      modelUsage: {
        [model]: {
          inputTokens: input,
          outputTokens: output,
          cacheReadInputTokens: cacheRead,
          cacheCreationInputTokens: cacheWrite,
          costUSD,
        },
      },
    });
  }

  private reply(content: object[]): string {
    const { random } = this;
    const cacheWrite = this.context === 0 ? random.between(19_000, 24_000) : random.between(600, 14_000);
    const tokens = {
      ...NO_TOKENS,
      input: random.between(3, 12),
      output: random.between(120, 2600),
      cacheRead: this.context,
      cacheWrite,
    };
    this.context += cacheWrite;
    this.used = plus(this.used, tokens);
    this.steps++;
    // Like the real stream, it shows a placeholder for the output, and the true count only in the result.
    const usage = apiUsage({ ...tokens, output: 1 });
    return this.line({
      type: 'assistant',
      message: { id: `msg_${random.hex(24)}`, model: this.project.model, role: 'assistant', content, usage },
    });
  }

  private line(message: object): string {
    const timestamp = new Date(this.now()).toISOString();
    return `${JSON.stringify({ ...message, session_id: this.sessionId, uuid: this.random.uuid(), timestamp })}\n`;
  }
}
