import type { ReactNode } from 'react';
import { type CostFigures, pricesDisagree } from '@/lib/costs/figures';
import { formatUsd } from '@/lib/format';

/** Says in words what the marks on a sum mean, and when the two ways of pricing it disagree. */
export function CostNotes({ of: cost }: { of: CostFigures }): ReactNode {
  const notes = [
    cost.estimated && '~ Estimated: includes requests that have had no result from the CLI.',
    cost.unpriced && '* Includes a model with no price. It counts only what the CLI reported for it.',
    pricesDisagree(cost) &&
      `The CLI reported ${formatUsd(cost.costUsd - cost.unpricedUsd)}${cost.unpriced ? ' for the priced models' : ''}, but at list prices it is ${formatUsd(cost.listCostUsd)}. Old releases misprice, and managed settings can set other prices.`,
  ];
  return notes.map(
    (note) =>
      note && (
        <p key={note} className="text-faint text-small">
          {note}
        </p>
      ),
  );
}
