/** US dollars per million tokens: input, output, cache read, 5-minute cache write, 1-hour cache write. */
export type Rates = readonly [number, number, number, number, number];

export interface Price {
  models: string[];
  /** The day (UTC) from which the price applies. Without one, it applies until a dated price for the model begins. */
  from?: string;
  rates: Rates;
  /** Takes the place of `rates` for a request whose prompt has more tokens than `over`. */
  longPrompt?: { over: number; rates: Rates };
  fastFactor?: number;
  usOnlyFactor?: number;
  webSearchUsd?: number;
}

export const WEB_SEARCH_USD = 0.01;
export const US_ONLY_FACTOR = 1.1;

/** The prices that Claude Code 2.1.358 applies. */
export const PRICES: Price[] = [
  { models: ['claude-opus-5-6', 'claude-opus-5-5'], rates: [4, 20, 0.2, 5, 8], fastFactor: 2 },
  { models: ['claude-opus-5', 'claude-opus-4-8'], rates: [5, 25, 0.5, 6.25, 10], fastFactor: 2 },
  { models: ['claude-opus-4-7', 'claude-opus-4-6'], rates: [5, 25, 0.5, 6.25, 10], fastFactor: 6 },
  { models: ['claude-opus-4-5'], rates: [5, 25, 0.5, 6.25, 10] },
  { models: ['claude-opus-4-1', 'claude-opus-4'], rates: [15, 75, 1.5, 18.75, 30] },
  { models: ['claude-sonnet-5-6'], rates: [2, 10, 0.1, 2.5, 4] },
  { models: ['claude-sonnet-5-5'], from: '2026-10-01', rates: [2, 10, 0.1, 2.5, 4] },
  { models: ['claude-sonnet-5-5', 'claude-sonnet-5'], rates: [2, 10, 0.2, 2.5, 4] },
  {
    models: ['claude-sonnet-4-6', 'claude-sonnet-4-5', 'claude-sonnet-4', 'claude-3-7-sonnet', 'claude-3-5-sonnet'],
    rates: [3, 15, 0.3, 3.75, 6],
  },
  {
    models: ['claude-haiku-5-5'],
    rates: [0.1, 0.5, 0.01, 0.125, 0.2],
    longPrompt: { over: 100_000, rates: [0.5, 2.5, 0.05, 0.625, 1] },
  },
  { models: ['claude-haiku-4-5'], rates: [1, 5, 0.1, 1.25, 2] },
  { models: ['claude-3-5-haiku'], rates: [0.8, 4, 0.08, 1, 1.6] },
  { models: ['claude-fable-5-2', 'claude-mythos-5-2'], rates: [8, 40, 0.2, 10, 16], fastFactor: 2 },
  { models: ['claude-fable-5-1', 'claude-mythos-5-1'], rates: [10, 50, 0.25, 12.5, 20] },
  { models: ['claude-fable-5', 'claude-mythos-5'], rates: [10, 50, 1, 12.5, 20] },
];
