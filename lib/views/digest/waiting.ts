import { sum } from '@/lib/base/collections';
import { formatDuration, plural } from '@/lib/base/format';
import { loadWaitReport } from '../sessions/waits';
import { ITEMS_LISTED, type Section } from './section';

const describe = ({ waits, waitedMs }: { waits: number; waitedMs: number }): string =>
  waits > 0 ? `${formatDuration(waitedMs)} in ${plural(waits, 'wait')}` : 'none';

export const waiting: Section = {
  name: 'waiting',
  title: 'Waiting for a person',
  async load(db, { week, covers }) {
    const projects = (await loadWaitReport(db, week)).projects.filter(({ project }) => covers(project));
    const figures = {
      waits: sum(projects.map(({ waits }) => waits)),
      waitedMs: sum(projects.map(({ waitedMs }) => waitedMs)),
    };
    const longest = projects.slice(0, projects.length > 1 ? ITEMS_LISTED : 0);
    return { lines: [describe(figures), ...longest.map((one) => `${one.project}: ${describe(one)}`)], figures };
  },
};
