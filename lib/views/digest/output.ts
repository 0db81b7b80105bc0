import { sum } from '@/lib/base/collections';
import { describeOutput } from '../output/describe';
import { loadOutputReport, type OutputSums } from '../output/report';
import type { Section } from './section';

export const output: Section = {
  name: 'output',
  title: 'Output',
  async load(db, { week, covers }) {
    const projects = (await loadOutputReport(db, week)).projects.filter(({ project }) => covers(project));
    const total = (field: keyof OutputSums): number => sum(projects.map((project) => project[field]));
    const figures = {
      pullRequests: total('pullRequests'),
      commits: total('commits'),
      filesChanged: total('filesChanged'),
      linesAdded: total('linesAdded'),
      linesRemoved: total('linesRemoved'),
    };
    return { lines: [describeOutput(figures, figures.pullRequests) || 'none'], figures };
  },
};
