import { Bell, BellOff, CircleCheck, CircleDashed, Eye, Hourglass, Info, Siren } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCatalog } from '@/app/_data/catalog';
import { Badge, type BadgeProps } from '@/app/_ui/status';
import type { Alert } from '@/lib/alerts/present';
import type { Kind } from '@/lib/alerts/rules';
import { SEVERITIES, type Severity } from '@/lib/alerts/severity';

const FIRING: Record<Severity, BadgeProps> = {
  critical: { label: 'Critical', tone: 'bad', icon: Siren },
  warning: { label: 'Warning', tone: 'caution', icon: Bell },
  info: { label: 'Info', tone: 'active', icon: Info },
};

export const useKindChoices = (): { value: Kind; label: string }[] =>
  Object.values(useCatalog().rules).map(({ kind, label }) => ({ value: kind, label }));

export const SEVERITY_CHOICES = SEVERITIES.map((value) => ({ value, label: FIRING[value].label }));

function badgeOf({ state, severity, silenced, clearsAt, ending }: Alert): BadgeProps {
  if (ending === 'recovered') return { label: 'Resolved', tone: 'good', icon: CircleCheck };
  if (state === 'resolved') return { label: 'Closed', tone: 'neutral', icon: CircleDashed };
  if (clearsAt) return { label: 'Clearing', tone: 'good', icon: Hourglass };
  if (state === 'acknowledged') return { label: 'Acknowledged', tone: 'neutral', icon: Eye };
  return silenced ? { label: 'Silenced', tone: 'neutral', icon: BellOff } : FIRING[severity];
}

export function AlertBadge({ alert }: { alert: Alert }): ReactNode {
  return <Badge {...badgeOf(alert)} />;
}
