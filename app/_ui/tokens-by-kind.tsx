import type { ReactNode } from 'react';
import type { CostFigures } from '@/lib/costs/figures';
import { TokenCount } from './figures';

type Tokens = CostFigures['tokens'];

export const TOKEN_KINDS: { kind: keyof Tokens; label: string }[] = [
  { kind: 'input', label: 'Input' },
  { kind: 'output', label: 'Output' },
  { kind: 'cacheRead', label: 'Cache read' },
  { kind: 'cacheWrite', label: 'Cache write' },
];

export const allTokens = (tokens: Tokens): number =>
  tokens.input + tokens.output + tokens.cacheRead + tokens.cacheWrite;

export function ShareBar({ share }: { share: number }): ReactNode {
  return (
    <span className="block h-1.5 rounded-full bg-line/60">
      <span
        className="block h-full rounded-full bg-faint"
        style={{ width: `${share * 100}%`, minWidth: share > 0 ? 2 : 0 }}
      />
    </span>
  );
}

export function TokensByKind({ tokens }: { tokens: Tokens }): ReactNode {
  return (
    <dl className="flex flex-col gap-2">
      {TOKEN_KINDS.map(({ kind, label }) => (
        <div key={kind} className="grid grid-cols-[5.5rem_1fr_3.5rem] items-center gap-3">
          <dt className="text-soft">{label}</dt>
          <dd aria-hidden>
            <ShareBar share={tokens[kind] / (allTokens(tokens) || 1)} />
          </dd>
          <dd className="text-right">
            <TokenCount count={tokens[kind]} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
