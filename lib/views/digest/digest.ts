import type { Db } from '@/db/database';
import { withParams } from '@/lib/base/paths';
import { toIso } from '@/lib/base/time';
import type { Digest, DigestSection } from '@/lib/channels/digest';
import { mondayAt, periodsIn } from '@/lib/costs/days';
import { projectNamesOf } from '@/lib/projects/names';
import { loadSettings } from '@/lib/settings/store';
import { jobs } from './jobs';
import { output } from './output';
import type { DigestScope, Section } from './section';
import { spend } from './spend';
import { waiting } from './waiting';

/** The digest shows its sections in this order. */
const SECTIONS: Section[] = [spend, output, jobs, waiting];

export interface DigestQuery {
  /** The digest covers the last week, from Monday to Sunday, that had ended by this time. */
  at: number;
  timeZone: string;
  /** An empty list means all projects. */
  projects: string[];
}

export async function loadDigest(db: Db, { at, timeZone, ...query }: DigestQuery, publicUrl: string): Promise<Digest> {
  const projects = [...new Set(query.projects.map(projectNamesOf(await loadSettings(db)).current))];
  const monday = (weeks: number): number => mondayAt(at, timeZone, { weeks });
  const [from, to] = [monday(-1), monday(0)];
  const scope: DigestScope = {
    week: { from, to, timeZone },
    weekBefore: { from: monday(-2), to: from, timeZone },
    covers: (project) => projects.length === 0 || projects.includes(project),
  };
  const sections: DigestSection[] = [];
  for (const { name, title, load } of SECTIONS) sections.push({ name, title, ...(await load(db, scope)) });

  const days = periodsIn(from, to, 'day', timeZone);
  const [start, end] = [days[0]?.key, days.at(-1)?.key];
  return {
    title: `Weekly digest, ${start} to ${end}`,
    from: toIso(from),
    to: toIso(to),
    projects,
    url: publicUrl + withParams('/costs', { start, end, project: projects.length === 1 ? projects[0] : null }),
    sections,
  };
}
