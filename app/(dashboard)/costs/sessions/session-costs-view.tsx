'use client';

import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useApi } from '@/app/_data/api';
import { labelOfValue, useCatalog } from '@/app/_data/catalog';
import { useDimensionParsers } from '@/app/_data/use-dimension-parsers';
import { Select, TextLink } from '@/app/_ui/controls';
import { CostNotes } from '@/app/_ui/cost-notes';
import { ExportLinks } from '@/app/_ui/export-links';
import { Money } from '@/app/_ui/figures';
import { FilterChip } from '@/app/_ui/filter-select';
import { Loaded } from '@/app/_ui/loaded';
import { Pager } from '@/app/_ui/pager';
import { PageHeader, Panel, PanelNote } from '@/app/_ui/panel';
import { TimeFilter } from '@/app/_ui/time-filter';
import { withParams } from '@/lib/base/paths';
import { fieldOf, isPart, MEASURES } from '@/lib/views/costs/measures';
import type { SessionCostPage } from '@/lib/views/costs/session-costs';
import { BasisSwitch } from '../cost-controls';
import { MEASURE_TEXTS } from '../measures';
import { SessionCostTable } from '../session-cost-table';
import { parseAsBasis } from '../use-cost-view';

const URL_STATE = {
  basis: parseAsBasis,
  from: parseAsString,
  to: parseAsString,
  measure: parseAsStringLiteral(MEASURES).withDefault('all'),
  exceptBy: parseAsString,
  except: parseAsString,
  /** The query of the cost page that led here, whose range may be wider than this page's. */
  back: parseAsString,
  cursor: parseAsString,
};

const MEASURE_CHOICES = MEASURES.map((value) => ({ value, label: MEASURE_TEXTS[value].title }));

export function SessionCostsView(): ReactNode {
  const [{ cursor, back, ...params }, setView] = useQueryStates({ ...useDimensionParsers(), ...URL_STATE });
  const { dimensions } = useCatalog();
  const { measure, basis, from, to, exceptBy, except } = params;
  const choices = back ? Object.fromEntries(new URLSearchParams(back)) : { from, to: from && to };
  const query = useApi<SessionCostPage>('/costs/sessions', { ...params, cursor }, { isCostly: true });
  const change = (fields: Parameters<typeof setView>[0] & object): void => void setView({ ...fields, cursor: null });
  const field = fieldOf(measure, basis);

  return (
    <>
      <PageHeader title="Cost by session" parent={<TextLink href={withParams('/costs', choices)}>Costs</TextLink>}>
        <TimeFilter
          times={params}
          onChange={(times, isTyped) =>
            setView({ ...times, back: null, cursor: null }, { history: isTyped ? 'replace' : 'push' })
          }
        />
        {except && (
          <FilterChip onRemove={() => change({ exceptBy: null, except: null })}>
            “Others” in the chart by {exceptBy?.replace(':', ' ') ?? 'project'}
          </FilterChip>
        )}
        {dimensions.map((dimension) => {
          const value = params[dimension.name];
          return (
            value && (
              <FilterChip key={dimension.name} onRemove={() => change({ [dimension.name]: null })}>
                {dimension.label} {labelOfValue(dimension, value)}
              </FilterChip>
            )
          );
        })}
        {!isPart(measure) && <BasisSwitch value={basis} onChange={(chosen) => change({ basis: chosen })} />}
        <Select
          label="Spend on"
          value={measure}
          choices={MEASURE_CHOICES}
          onChange={(chosen) => change({ measure: MEASURES.find((one) => one === chosen) })}
        />
      </PageHeader>
      <Loaded query={query}>
        {({ items, total }) => (
          <>
            <div className="flex flex-col gap-1">
              <p data-testid="total" className="font-semibold text-figure">
                <Money of={total} dollars={total[field]} />
              </p>
              <p className="text-soft">
                {MEASURE_TEXTS[measure].method} {isPart(measure) && 'At list prices.'}
              </p>
              <CostNotes of={total} />
            </div>
            <Panel
              title="Most expensive first"
              aside={<ExportLinks what="these sessions" path="/costs/sessions" params={params} />}
            >
              {items.length > 0 ? (
                <SessionCostTable sessionCosts={items} field={field} choices={choices} />
              ) : (
                <PanelNote>No session had any such spend.</PanelNote>
              )}
            </Panel>
          </>
        )}
      </Loaded>
      <Pager
        cursor={cursor}
        nextCursor={query.data?.nextCursor}
        labels={['Most expensive', 'Cheaper']}
        onChange={(next) => setView({ cursor: next }, { scroll: true })}
      />
    </>
  );
}
