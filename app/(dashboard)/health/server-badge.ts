import { CircleMinus } from 'lucide-react';
import { SERVER_BADGES } from '@/app/_ui/server-badges';
import type { BadgeProps } from '@/app/_ui/status';
import type { ServerStatus } from '@/lib/views/health/servers';

/** Only a lost server is red. */
export function badgeOf({ state, isLost, acceptedAt }: ServerStatus): BadgeProps {
  if (isLost) return { ...SERVER_BADGES[state], tone: 'bad' };
  if (acceptedAt) return { label: 'Removed', tone: 'neutral', icon: CircleMinus };
  return state === 'missing'
    ? { ...SERVER_BADGES.missing, label: 'Not listed', tone: 'neutral' }
    : SERVER_BADGES[state];
}
