import type { Project } from '@/db/schema/projects';
import { byText, compoundKey } from '@/lib/base/collections';

/**
 * The fields of each setting, by its name. This folder may not import the concepts that have settings, so each of them
 * adds its own here with `declare module '@/lib/settings/settings'`.
 */
// biome-ignore lint/suspicious/noEmptyInterface: Only an interface can be extended from another module.
export interface SettingTypes {}

export type SettingName = keyof SettingTypes;

/** Only the fields that have been set are stored. */
type Stored<Name extends SettingName> = Partial<SettingTypes[Name]>;

declare module '@/db/json' {
  interface JsonTypes {
    settingValue: Stored<SettingName>;
  }
}

export interface SettingRow {
  name: string;
  project: string;
  value: Stored<SettingName>;
}

/** The team's settings are stored under this project name, which no project can have. */
export const TEAM = '';

/** A snapshot of everything that admins have set. */
export class Settings {
  private readonly values: Map<string, SettingRow['value']>;

  constructor(
    private readonly rows: SettingRow[],
    readonly projects: Project[] = [],
  ) {
    this.values = new Map(rows.map(({ name, project, value }) => [compoundKey(name, project), value]));
  }

  /** Returns the fields that are set for this project, or for `TEAM`, without any that it inherits. */
  own<Name extends SettingName>(name: Name, project: string): Stored<Name> {
    return (this.values.get(compoundKey(name, project)) ?? {}) as Stored<Name>;
  }

  /** Returns the team's fields, each overridden by the project's if it has one. */
  effective<Name extends SettingName>(name: Name, project: string | null): Stored<Name> {
    return { ...this.own(name, TEAM), ...this.own(name, project ?? TEAM) };
  }

  /** Leaves out merged projects, whose settings are kept only for a later split. */
  projectsWith(name: SettingName): string[] {
    const unused = new Set([TEAM, ...this.projects.flatMap((project) => (project.mergedInto ? project.name : []))]);
    return this.rows.flatMap((row) => (row.name === name && !unused.has(row.project) ? row.project : [])).sort(byText);
  }

  /** Returns a copy with one row replaced, to preview a change without storing it. */
  with(row: SettingRow): Settings {
    return new Settings(
      [...this.rows.filter(({ name, project }) => name !== row.name || project !== row.project), row],
      this.projects,
    );
  }
}
