import { sessions } from '@/db/schema/sessions';
import { defineDimension } from '../dimension';

export const provider = defineDimension({
  name: 'provider',
  label: 'Provider',
  plural: 'providers',
  value: sessions.provider,
});
