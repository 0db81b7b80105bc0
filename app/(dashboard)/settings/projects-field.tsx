'use client';

import type { ReactNode } from 'react';
import { useWholeList } from '@/app/_data/use-whole-list';
import { Select } from '@/app/_ui/controls';
import { SelectField } from '@/app/_ui/form';
import { ROLE_DESCRIPTIONS } from '@/app/_ui/roles';
import { type Grant, PROJECT_ROLES, type ProjectRole } from '@/lib/access/authorize';
import { byText, distinctValues } from '@/lib/base/collections';
import type { ProjectSummary } from '@/lib/views/projects/list';

const USER_LABELS = { member: ROLE_DESCRIPTIONS.member.label, viewer: ROLE_DESCRIPTIONS.viewer.label };

interface ProjectsFieldProps {
  /** Null stands for all projects. */
  value: Grant[] | null;
  labels?: Record<ProjectRole, string>;
  onChange(value: Grant[] | null): void;
}

interface ProjectRolesProps extends Pick<ProjectsFieldProps, 'labels'> {
  value: Grant[];
  onChange(value: Grant[]): void;
}

/** Lists every project with a menu for the role in it. */
export function ProjectRoles({ value, labels = USER_LABELS, onChange }: ProjectRolesProps): ReactNode {
  const known = useWholeList<ProjectSummary>('/projects').data?.map(({ name }) => name) ?? [];
  const names = distinctValues([...known, ...value.map(({ project }) => project)]).sort(byText);
  const choices = PROJECT_ROLES.map((role) => ({ value: role, label: labels[role] }));

  function setRole(project: string, role: ProjectRole | null): void {
    const others = value.filter((grant) => grant.project !== project);
    onChange(role ? [...others, { project, role }] : others);
  }

  if (names.length === 0) return <p className="text-soft">A project appears here with its first session.</p>;
  return (
    <ul className="max-h-64 divide-y overflow-auto rounded-control border">
      {names.map((project) => (
        <li key={project} className="flex items-center justify-between gap-3 py-1.5 pr-1.5 pl-2.5">
          <span className="wrap-anywhere min-w-0">{project}</span>
          <Select
            label={`Access to ${project}`}
            any="No access"
            choices={choices}
            value={value.find((grant) => grant.project === project)?.role ?? null}
            onChange={(role) => setRole(project, role as ProjectRole | null)}
          />
        </li>
      ))}
    </ul>
  );
}

/** Chooses between all projects and some, with a role in each. */
export function ProjectsField({ value, labels, onChange }: ProjectsFieldProps): ReactNode {
  return (
    <>
      <SelectField
        label="Projects"
        hint={value ? 'Nothing of any other project is shown.' : 'Projects that appear later are included.'}
        any="All projects"
        choices={[{ value: 'some', label: 'Only some' }]}
        value={value && 'some'}
        onChange={(chosen) => onChange(chosen ? [] : null)}
      />
      {value && <ProjectRoles value={value} labels={labels} onChange={onChange} />}
    </>
  );
}
