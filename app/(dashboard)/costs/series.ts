import { dayKey, startOfDay } from '@/app/_data/days';
import type { CostGroup } from '@/lib/costs/read/report';

export interface Series {
  /** Undefined for the projects that are too small to have a colour each. */
  project?: string;
  label: string;
  colour: string;
}

export interface Day {
  key: string;
  isUnfinished: boolean;
  total?: CostGroup;
  /** In the order of the series. */
  dollars: number[];
}

const COLOURS = 8;

export const OTHER_COLOUR = 'var(--color-series-other)';

const preferredColour = (name: string): number =>
  [...name].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 65_521, 0) % COLOURS;

/** A project's colour follows from its name, and gives way only to another project on the chart that wants the same. */
export function seriesOf(projectsByCost: string[]): Series[] {
  const shown = projectsByCost.slice(0, COLOURS);
  const taken = new Map<number, string>();
  for (const project of shown.toSorted()) {
    let colour = preferredColour(project);
    while (taken.has(colour)) colour = (colour + 1) % COLOURS;
    taken.set(colour, project);
  }
  const colourOf = new Map([...taken].map(([colour, project]) => [project, `var(--color-series-${colour})`]));
  const series = shown.map((project) => ({ project, label: project, colour: colourOf.get(project) ?? OTHER_COLOUR }));
  return projectsByCost.length > COLOURS ? [...series, { label: 'Other projects', colour: OTHER_COLOUR }] : series;
}

/** Every day of the range, also those with no spend. */
export function daysOf(groups: CostGroup[], series: Series[], dayCount: number, now: number): Day[] {
  const named = new Set(series.map(({ project }) => project));
  return Array.from({ length: dayCount }, (_, index) => {
    const key = dayKey(startOfDay(now, index + 1 - dayCount));
    const total = groups.find((group) => group.key === key);
    const dollars = series.map(({ project }) =>
      (total?.groups ?? [])
        .filter((group) => (project === undefined ? !named.has(group.key) : group.key === project))
        .reduce((sum, group) => sum + group.costUsd, 0),
    );
    return { key, total, dollars, isUnfinished: index === dayCount - 1 };
  });
}
