import { call, init, prompt, rateLimit, reply, result, system, toolResult } from './messages';

/** A failed run that leaves a row in most tables, with the word in every name and text that it can. */
export const troubledRun = (word) => [
  init({ cwd: `/srv/${word}`, mcp_servers: [{ name: `${word}-server`, status: 'failed' }] }),
  prompt(`Fix the canary of ${word}`),
  system(`${word}_notice`),
  system('api_retry', { attempt: 1, max_retries: 10, retry_delay_ms: 1, error_status: 529 }),
  rateLimit({ status: 'allowed_warning', rateLimitType: 'five_hour', utilization: 0.95, resetsAt: 4_000_000_000 }),
  call(`${word}-call`, `${word}-tool`, { command: word }),
  toolResult(`${word}-call`, `${word} failed`, { isError: true }),
  reply({ content: `The ${word} is broken`, used: { input: 250_000, output: 0 } }),
  reply({ model: `${word}-model` }),
  result({ is_error: true, result: `API Error: ${word}` }),
];
