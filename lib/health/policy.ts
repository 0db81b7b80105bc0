import validRange from 'semver/ranges/valid.js';
import { z } from 'zod';
import type { Settings } from '@/lib/settings/settings';
import { MAX_NAME_LENGTH } from '@/lib/wire/limits';

const MAX_ENTRIES = 100;

const entry = z.string().trim().min(1).max(MAX_NAME_LENGTH);
const entries = z.array(entry).max(MAX_ENTRIES).optional();

/** A project inherits an absent field from the team. It can set an empty one to switch the team's off. */
export const policySchema = z.strictObject({
  requiredServers: entries,
  requiredTools: entries,
  forbiddenTools: entries,
  permissionModes: entries,
  models: entries,
  keySources: entries,
  version: z
    .string()
    .trim()
    .max(MAX_NAME_LENGTH)
    .refine((range) => validRange(range) !== null, 'must be a version or a range, such as 2.1.358 or >=2.1.300 <2.2')
    .optional(),
});

export type Policy = z.output<typeof policySchema>;

export const POLICY = 'policy';

declare module '@/lib/settings/settings' {
  interface SettingTypes {
    [POLICY]: Policy;
  }
}

export const policyOf = (settings: Settings, project: string): Policy => settings.effective(POLICY, project);
