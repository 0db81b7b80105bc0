// The shape of a digest's section. Each section is a file in this folder, and a line in `digest.ts`.
import type { Db } from '@/db/database';
import type { DigestSection } from '@/lib/channels/digest';

export interface Range {
  from: number;
  to: number;
  timeZone: string;
}

export interface DigestScope {
  week: Range;
  weekBefore: Range;
  covers(project: string): boolean;
}

export interface Section {
  name: string;
  title: string;
  /** The first line follows the title, and any others are listed under it. */
  load(db: Db, scope: DigestScope): Promise<Pick<DigestSection, 'lines' | 'figures'>>;
}

/** A section names at most this many projects or jobs. */
export const ITEMS_LISTED = 3;
