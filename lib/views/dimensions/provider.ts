import { sessions } from '@/db/schema/sessions';
import { PROVIDER_LABELS } from '@/lib/costs/providers';
import { defineDimension } from '../dimension';

export const provider = defineDimension({
  name: 'provider',
  label: 'Provider',
  plural: 'providers',
  value: sessions.provider,
  valueLabels: PROVIDER_LABELS,
});
