// Describes the events that end a turn. Only a turn that plainly succeeded is green.
import { CircleCheck, CircleQuestionMark, CircleStop, CircleX, Info } from 'lucide-react';
import type { BadgeProps } from '@/app/_ui/status';
import { formatElapsed, plural } from '@/lib/base/format';
import { type Outcome, outcomeOf, outcomeOfEnding } from '@/lib/sessions/fold/outcome';
import { describeEnding, describeReason } from '@/lib/sessions/status/describe';
import { describeDoubt } from '@/lib/sessions/status/doubts';
import type { MetaOf } from '@/lib/wire/meta';

const STYLES: Record<Outcome['status'] | 'doubted', Omit<BadgeProps, 'label'>> = {
  succeeded: { tone: 'good', icon: CircleCheck },
  doubted: { tone: 'caution', icon: CircleQuestionMark },
  interrupted: { tone: 'neutral', icon: CircleStop },
  failed: { tone: 'bad', icon: CircleX },
};

export function resultBadge(meta: MetaOf<'result'>): BadgeProps {
  const { status, reason, doubts: [doubt] = [] } = outcomeOf(meta, '');
  const figures = [meta.steps && plural(meta.steps, 'step'), meta.durationMs && formatElapsed(meta.durationMs)]
    .filter(Boolean)
    .join(', ');
  const withFigures = (words: string): string => (figures ? `${words}: ${figures}` : words);
  if (doubt) return { label: `${describeDoubt(doubt)}${figures && ` (${figures})`}`, ...STYLES.doubted };
  if (reason)
    return { label: `${withFigures(`Turn ${status}`)}. ${describeReason(reason, Date.now())}`, ...STYLES[status] };
  if (meta.steps === 0)
    return { label: 'The CLI ended the turn without asking the model', tone: 'neutral', icon: Info };
  return { label: withFigures('Turn succeeded'), ...STYLES.succeeded };
}

/** A hook or a slash command can announce a turn's ending in a notice, which is all that a transcript has. */
export function announcedEndingBadge(ending: string): BadgeProps {
  const { status, doubts: [doubt] = [] } = outcomeOfEnding(ending, '');
  if (doubt) return { label: describeDoubt(doubt), ...STYLES.doubted };
  if (status === 'succeeded') return { label: 'The slash command ran', tone: 'neutral', icon: Info };
  return { label: describeEnding(ending), ...STYLES[status] };
}
