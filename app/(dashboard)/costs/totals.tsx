import type { ReactNode } from 'react';
import { describeTimes, startOfDay } from '@/app/_data/days';
import { TextLink } from '@/app/_ui/controls';
import { CostNotes } from '@/app/_ui/cost-notes';
import { Money, TokenCount } from '@/app/_ui/figures';
import { Stat, Stats } from '@/app/_ui/panel';
import { allTokens } from '@/app/_ui/tokens-by-kind';
import { formatCompact, formatUsd } from '@/lib/base/format';
import { hitRateOf } from '@/lib/costs/describe';
import type { CostFigures } from '@/lib/costs/figures';
import { Change } from './change';
import { isWholeDays } from './range';
import type { CostView } from './use-cost-view';

export function Totals({
  view,
  total,
  before,
}: {
  view: CostView;
  total: CostFigures;
  before?: CostFigures;
}): ReactNode {
  const { dollarsOf, sessionsHref, state } = view;
  const { from, to } = view.before;
  const end = isWholeDays(view.range) ? startOfDay(to.getTime() - 1, 1) : to;
  const period = describeTimes(from.toISOString(), end.toISOString());
  const earlier = before && allTokens(before.tokens) > 0 ? before : undefined;
  const comparison = earlier ? (
    <>
      <Change dollars={dollarsOf(total)} before={dollarsOf(earlier)} /> on{' '}
      <Money of={earlier} dollars={dollarsOf(earlier)} />, {period}
    </>
  ) : (
    `None in the period before, ${period}`
  );
  return (
    <div className="flex flex-col gap-2">
      <Stats>
        <Stat
          label={state.basis === 'list' ? 'Cost at list prices' : 'Cost as the CLI reports it'}
          note={before && comparison}
        >
          <TextLink quiet href={sessionsHref()}>
            <Money of={total} dollars={dollarsOf(total)} />
          </TextLink>
        </Stat>
        <Stat label="Tokens" note={earlier ? `${formatCompact(allTokens(earlier.tokens))} before` : 'Of all kinds'}>
          <TokenCount count={allTokens(total.tokens)} />
        </Stat>
        <Stat label="Cache hit rate" note={earlier ? `${hitRateOf(earlier.tokens)} before` : 'Of prompt tokens'}>
          {hitRateOf(total.tokens)}
        </Stat>
        <Stat
          label="The cache saved"
          note={`Without it, ${formatUsd(total.listCostUsd + total.cacheSavedUsd)} at list prices`}
        >
          <Money of={total} dollars={total.cacheSavedUsd} />
        </Stat>
      </Stats>
      <CostNotes of={total} />
    </div>
  );
}
