import type { ReactNode } from 'react';
import { Button } from '@/app/_ui/controls';
import { Notice } from '@/app/_ui/notice';
import { type Draft, POLICY_FIELDS } from './draft';

interface Props {
  base: Draft;
  latest: Draft;
  isTeam: boolean;
  onMerge(): void;
}

/** Lists what another tab or person has saved since the form was loaded. */
export function ChangedElsewhere({ base, latest, isTeam, onMerge }: Props): ReactNode {
  const describe = (text: string | undefined): ReactNode => {
    if (text) return <code>{text}</code>;
    return text === undefined && !isTeam ? 'as the team' : 'empty';
  };
  return (
    <Notice tone="caution">
      <p>This policy was changed elsewhere while you had it open:</p>
      <ul>
        {POLICY_FIELDS.filter(({ name }) => base[name] !== latest[name]).map(({ name, label }) => (
          <li key={name}>
            {label}: now {describe(latest[name])}
          </li>
        ))}
      </ul>
      <p className="text-soft">Merge these changes, then save. A field that you edited keeps your text.</p>
      <Button className="self-start" onClick={onMerge}>
        Merge the changes
      </Button>
    </Notice>
  );
}
