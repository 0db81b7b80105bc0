/** What one or more API requests used. `cacheWrite1h` is the part of `cacheWrite` that is kept for an hour. */
export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  cacheWrite1h: number;
  webSearches: number;
}

export type Counter = keyof Tokens;

export function tokensFrom(count: (counter: Counter) => number): Tokens {
  return {
    input: count('input'),
    output: count('output'),
    cacheRead: count('cacheRead'),
    cacheWrite: count('cacheWrite'),
    cacheWrite1h: count('cacheWrite1h'),
    webSearches: count('webSearches'),
  };
}

export const NO_TOKENS: Tokens = Object.freeze(tokensFrom(() => 0));

export const plus = (a: Tokens, b: Tokens): Tokens => tokensFrom((counter) => a[counter] + b[counter]);

export const larger = (a: Tokens, b: Tokens): Tokens => tokensFrom((counter) => Math.max(a[counter], b[counter]));

export const smaller = (a: Tokens, b: Tokens): Tokens => tokensFrom((counter) => Math.min(a[counter], b[counter]));

/** What `a` has beyond `b`, never below zero. */
export const beyond = (a: Tokens, b: Tokens): Tokens => tokensFrom((counter) => Math.max(0, a[counter] - b[counter]));

export const sumTokens = (all: Tokens[]): Tokens => all.reduce(plus, NO_TOKENS);

export const promptSize = (tokens: Tokens): number => tokens.input + tokens.cacheRead + tokens.cacheWrite;

export const tokenCount = (tokens: Tokens): number => promptSize(tokens) + tokens.output;

export const isEmpty = (tokens: Tokens): boolean => tokenCount(tokens) + tokens.webSearches === 0;
