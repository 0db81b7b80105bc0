import { groupBy } from '@/lib/base/collections';
import { promptSize, sumTokens, type Tokens } from '@/lib/wire/tokens';
import { coversPrompt } from './shares';

interface ModelTokens {
  model: string;
  tokens: Tokens;
}

function unmatched(own: ModelTokens[], others: ModelTokens[]): ModelTokens[] {
  const known = new Set(others.map(({ model }) => model));
  return [
    ...groupBy(
      own.filter(({ model }) => !known.has(model)),
      ({ model }) => model,
    ),
  ]
    .map(([model, all]) => ({ model, tokens: sumTokens(all.map(({ tokens }) => tokens)) }))
    .sort((a, b) => promptSize(b.tokens) - promptSize(a.tokens));
}

/**
 * The CLI reports totals under the model name that it asked for, such as a gateway's alias, while messages carry the
 * name of the model that answered. A share that matches no message is renamed to a model with no share, if it covers
 * that model's tokens.
 */
export function underAnsweringModels<Share extends ModelTokens>(shares: Share[], messages: ModelTokens[]): Share[] {
  const answering = unmatched(messages, shares);
  const renames = new Map<string, string>();
  for (const asked of unmatched(shares, messages)) {
    const index = answering.findIndex(({ tokens }) => coversPrompt(asked.tokens, tokens));
    const [match] = index === -1 ? [] : answering.splice(index, 1);
    if (match) renames.set(asked.model, match.model);
  }
  return shares.map((share) => ({ ...share, model: renames.get(share.model) ?? share.model }));
}
