import { CircleCheck, CircleDashed, CircleOff, CircleX, KeyRound, Unplug } from 'lucide-react';
import type { ServerState } from '@/lib/health/servers';
import type { BadgeProps } from './status';

/** The states are listed from worst to best. */
export const SERVER_BADGES: Record<ServerState, BadgeProps> = {
  failed: { label: 'Failed', tone: 'bad', icon: CircleX },
  misconfigured: { label: 'Misconfigured', tone: 'bad', icon: CircleX },
  closed: { label: 'Closed', tone: 'bad', icon: Unplug },
  missing: { label: 'Missing', tone: 'bad', icon: CircleOff },
  needs_auth: { label: 'Needs sign-in', tone: 'neutral', icon: KeyRound },
  disabled: { label: 'Disabled', tone: 'neutral', icon: CircleOff },
  connected: { label: 'Connected', tone: 'good', icon: CircleCheck },
  pending: { label: 'Pending', tone: 'neutral', icon: CircleDashed },
};
