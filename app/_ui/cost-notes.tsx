import type { ReactNode } from 'react';
import { type CostFigures, notesOn } from '@/lib/costs/figures';

export function CostNotes({ of: cost }: { of: CostFigures }): ReactNode {
  return notesOn(cost).map((note) => (
    <p key={note} className="text-faint text-small">
      {note}
    </p>
  ));
}
