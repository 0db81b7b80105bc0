import type { ReactNode } from 'react';
import { plural } from '@/lib/base/format';
import type { CostReport } from '@/lib/views/costs/report';
import { TextLink } from './controls';
import { CostNotes } from './cost-notes';
import { Money } from './figures';
import { ShareBar } from './tokens-by-kind';

const GROUPS_SHOWN = 6;

interface SpendSharesProps {
  report: CostReport;
  /** This says what the report is grouped by. */
  noun: string;
  hrefOf(key: string): string;
}

/** Shows a report's total and its largest groups, in a narrow panel. */
export function SpendShares({ report: { total, groups }, noun, hrefOf }: SpendSharesProps): ReactNode {
  return (
    <div className="flex flex-col gap-2 px-gutter py-3">
      <p className="font-semibold text-figure">
        <Money of={total} />
      </p>
      <ul>
        {groups.slice(0, GROUPS_SHOWN).map((group) => (
          <li key={group.key} className="grid grid-cols-[minmax(0,1fr)_4.5rem_4rem] items-center gap-3 py-0.5">
            <TextLink href={hrefOf(group.key)} quiet className="truncate">
              {group.key}
            </TextLink>
            <ShareBar share={group.costUsd / (total.costUsd || 1)} />
            <span className="text-right">
              <Money of={group} />
            </span>
          </li>
        ))}
      </ul>
      {groups.length > GROUPS_SHOWN && (
        <p className="text-faint">And {plural(groups.length - GROUPS_SHOWN, `other ${noun}`)}</p>
      )}
      <CostNotes of={total} />
    </div>
  );
}
