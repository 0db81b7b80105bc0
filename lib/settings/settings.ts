import { byText, compoundKey } from '@/lib/base/collections';

export type Fields = Record<string, unknown>;

export interface SettingRow {
  name: string;
  project: string;
  value: Fields;
}

/** Stands where a project's name would. No project's name is empty. */
export const TEAM = '';

/** All that admins have set, at one moment. A project's fields overrule the team's one by one. */
export class Settings {
  private readonly values: Map<string, Fields>;

  constructor(private readonly rows: SettingRow[]) {
    this.values = new Map(rows.map(({ name, project, value }) => [compoundKey(name, project), value]));
  }

  own(name: string, project: string): Fields {
    return this.values.get(compoundKey(name, project)) ?? {};
  }

  inForce(name: string, project: string | null): Fields {
    return { ...this.own(name, TEAM), ...this.own(name, project ?? TEAM) };
  }

  projectsWith(name: string): string[] {
    return this.rows.flatMap((row) => (row.name === name && row.project !== TEAM ? row.project : [])).sort(byText);
  }

  /** As they would be with one row changed. */
  with(row: SettingRow): Settings {
    return new Settings([
      ...this.rows.filter(({ name, project }) => name !== row.name || project !== row.project),
      row,
    ]);
  }
}
