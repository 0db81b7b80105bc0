'use client';

import clsx from 'clsx';
import { BellOff, CircleCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useApi } from '@/app/_data/api';
import { useCatalog } from '@/app/_data/catalog';
import { Button } from '@/app/_ui/controls';
import { Dialog } from '@/app/_ui/dialog';
import { Loaded } from '@/app/_ui/loaded';
import { PageHeader, Panel } from '@/app/_ui/panel';
import { Badge } from '@/app/_ui/status';
import type { RuleSummary } from '@/lib/alerts/config-store';
import { formatDuration } from '@/lib/base/format';
import { SECOND } from '@/lib/base/time';
import type { Page } from '@/lib/query/paging';
import { ProjectOverrides, ScopeSelect, useScope } from '../scope';
import { inheritedAndOwn, RuleForm } from './rule-form';

function formatThreshold(value: number, unit: string): string {
  if (unit === 's' && value % 60 === 0) return formatDuration(value * SECOND);
  if (unit === '$') return `$${value}`;
  return unit === '%' ? `${value}%` : `${value} ${unit}`;
}

function RuleRow({ rule, project, onEdit }: { rule: RuleSummary; project: string | null; onEdit(): void }): ReactNode {
  const { rules } = useCatalog();
  const { inherited, own } = inheritedAndOwn(rule, project);
  const effective = { ...inherited, ...own };
  const { label, firesWhen } = rules[rule.kind];
  return (
    <li className="grid grid-cols-[minmax(0,1fr)_auto] gap-x-6 gap-y-1 px-gutter py-2.5 not-first:border-t md:grid-cols-[minmax(0,1fr)_21rem_auto]">
      <div>
        <h3 className="flex gap-3 font-medium">
          {label}
          <span className="text-small leading-5">
            {effective.enabled ? (
              <Badge label={`On, ${effective.severity}`} tone="neutral" icon={CircleCheck} />
            ) : (
              <Badge label="Off" tone="caution" icon={BellOff} />
            )}
          </span>
        </h3>
        <p className="text-soft">{firesWhen}</p>
        {project === null && <ProjectOverrides path="/settings" projects={rule.projects.map((one) => one.project)} />}
      </div>
      <dl className="text-small empty:max-md:hidden max-md:order-last max-md:col-span-2">
        {Object.entries(rules[rule.kind].thresholds).map(([name, { label, unit }]) => (
          <div key={name} className="flex justify-between gap-4 leading-5">
            <dt className="text-faint">{label}</dt>
            <dd className={clsx('whitespace-nowrap tabular-nums', name in own && 'font-semibold')}>
              {formatThreshold(Number(effective[name]), unit)}
            </dd>
          </div>
        ))}
      </dl>
      <Button small aria-label={`Edit ${label}`} onClick={onEdit}>
        Edit
      </Button>
    </li>
  );
}

export function RulesView(): ReactNode {
  const { rules } = useCatalog();
  const project = useScope();
  const query = useApi<Page<RuleSummary>>('/rules', {}, { isCostly: true });
  const [edited, setEdited] = useState<RuleSummary>();
  const close = (): void => setEdited(undefined);
  return (
    <>
      <PageHeader title="Alert rules">
        <ScopeSelect />
      </PageHeader>
      <Panel title={project ?? 'The whole team'} aside="Bold values are set here">
        <Loaded query={query}>
          {({ items }) => (
            <ul>
              {items.map((rule) => (
                <RuleRow key={rule.kind} rule={rule} project={project} onEdit={() => setEdited(rule)} />
              ))}
            </ul>
          )}
        </Loaded>
      </Panel>
      {edited && (
        <Dialog title={`${rules[edited.kind].label}, for ${project ?? 'the whole team'}`} onClose={close}>
          <RuleForm rule={edited} project={project} onDone={close} />
        </Dialog>
      )}
    </>
  );
}
