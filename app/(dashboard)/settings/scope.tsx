'use client';

import { parseAsString, useQueryState } from 'nuqs';
import { Fragment, type ReactNode } from 'react';
import { TextLink } from '@/app/_ui/controls';
import { FilterSelect } from '@/app/_ui/filter-select';
import { withParams } from '@/lib/base/paths';

/** The project whose settings are being edited, or null for the team's. */
export const useScope = (): string | null => useQueryState('project', parseAsString)[0] || null;

export function ScopeSelect(): ReactNode {
  const [project, setProject] = useQueryState('project', parseAsString);
  return <FilterSelect of="project" any="The whole team" value={project} onChange={setProject} />;
}

export function ProjectOverrides({ projects, path }: { projects: string[]; path: string }): ReactNode {
  return (
    projects.length > 0 && (
      <p className="wrap-anywhere text-faint text-small">
        Set apart for{' '}
        {projects.map((project, index) => (
          <Fragment key={project}>
            {index > 0 && ', '}
            <TextLink href={withParams(path, { project })} className="relative">
              {project}
            </TextLink>
          </Fragment>
        ))}
      </p>
    )
  );
}
