import { z } from 'zod';
import { type Settings, TEAM } from '@/lib/settings/settings';

export const RETENTION = 'retention';

declare module '@/lib/settings/settings' {
  interface SettingTypes {
    [RETENTION]: { days: number };
  }
}

const DEFAULT_DAYS = 30;

/** A null `contentDays` keeps content forever. */
export const retentionSchema = z.strictObject({ contentDays: z.int().min(1).max(3650).nullable() });

export type Retention = z.output<typeof retentionSchema>;

/** The settings store removes a null field, which would restore the default, so "forever" is stored as 0. */
export const storedForm = ({ contentDays }: Retention): { days: number } => ({ days: contentDays ?? 0 });

export function retentionOf(settings: Settings): Retention {
  const { days = DEFAULT_DAYS } = settings.own(RETENTION, TEAM);
  return { contentDays: days || null };
}
