import { z } from 'zod';
import { type Settings, type SettingTypes, TEAM } from '@/lib/settings/settings';

export const RETENTION = 'retention';

declare module '@/lib/settings/settings' {
  interface SettingTypes {
    [RETENTION]: { days: number; eventDays?: number; diskGigabytes?: number };
  }
}

const DEFAULT_DAYS = 30;

const keptDays = z.int().min(1).max(3650).nullable();

export const retentionSchema = z.strictObject({
  contentDays: keptDays.describe('How long prompts, answers, commands and output are kept. Null keeps them for good.'),
  eventDays: keptDays.describe('How long a session’s events are kept after its last one. Null keeps them for good.'),
  diskGigabytes: z
    .number()
    .positive()
    .max(1e6)
    .nullable()
    .describe('The space that the database may fill. A warning comes before it does.'),
});

export type Retention = z.output<typeof retentionSchema>;

/** A field that is left out keeps its value. */
export const retentionChangeSchema = retentionSchema.partial({ eventDays: true, diskGigabytes: true });

/** The settings store removes a null field, which would restore the default, so content that is kept for good is stored as 0. */
export const storedForm = ({
  contentDays,
  eventDays,
  diskGigabytes,
}: z.output<typeof retentionChangeSchema>): SettingTypes[typeof RETENTION] => ({
  days: contentDays ?? 0,
  eventDays: eventDays ?? undefined,
  diskGigabytes: diskGigabytes ?? undefined,
});

export function retentionOf(settings: Settings): Retention {
  const { days = DEFAULT_DAYS, eventDays = null, diskGigabytes = null } = settings.own(RETENTION, TEAM);
  return { contentDays: days || null, eventDays, diskGigabytes };
}
