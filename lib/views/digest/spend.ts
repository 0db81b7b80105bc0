import { sum } from '@/lib/base/collections';
import { formatMarkedUsd, formatPercent, formatUsd } from '@/lib/base/format';
import { type CostGroup, costReport } from '../costs/report';
import { ITEMS_LISTED, type Range, type Section } from './section';

const totalOf = (groups: CostGroup[]): number => Number(sum(groups.map(({ costUsd }) => costUsd)).toFixed(9));

function describeChange(dollars: number, before: number): string {
  if (before === 0) return 'none the week before';
  if (dollars === before) return 'the same as the week before';
  return `${dollars > before ? 'up' : 'down'} ${formatPercent(Math.abs(dollars / before - 1))} from ${formatUsd(before)}`;
}

function describe(groups: CostGroup[], before: CostGroup[]): string {
  const marks = {
    estimated: groups.some(({ estimated }) => estimated),
    unpriced: groups.some(({ unpriced }) => unpriced),
    listCostUsd: sum(groups.map(({ listCostUsd }) => listCostUsd)),
  };
  return `${formatMarkedUsd(totalOf(groups), marks)}, ${describeChange(totalOf(groups), totalOf(before))}`;
}

export const spend: Section = {
  name: 'spend',
  title: 'Spend',
  async load(db, { week, weekBefore, covers }) {
    const projectsIn = async (range: Range): Promise<CostGroup[]> =>
      (await costReport(db, { ...range, groupBy: 'project' })).groups.filter(({ key }) => covers(key));
    const [projects, before] = [await projectsIn(week), await projectsIn(weekBefore)];
    const costliest = projects.slice(0, projects.length > 1 ? ITEMS_LISTED : 0).map((project) => {
      const earlier = before.filter(({ key }) => key === project.key);
      return `${project.key}: ${describe([project], earlier)}`;
    });
    return {
      lines: [describe(projects, before), ...costliest],
      figures: { costUsd: totalOf(projects), previousCostUsd: totalOf(before) },
    };
  },
};
