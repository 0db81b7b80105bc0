import type { ReactNode } from 'react';
import { notesOn } from '@/lib/costs/describe';
import type { CostFigures } from '@/lib/costs/figures';

export function CostNotes({ of: cost }: { of: CostFigures }): ReactNode {
  return notesOn(cost).map((note) => (
    <p key={note} className="text-faint text-small">
      {note}
    </p>
  ));
}
