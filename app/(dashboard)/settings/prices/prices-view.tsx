'use client';

import type { ReactNode } from 'react';
import { useApi } from '@/app/_data/api';
import { ActionButton } from '@/app/_ui/action-button';
import { DialogButton } from '@/app/_ui/dialog';
import { Loaded } from '@/app/_ui/loaded';
import { Notice } from '@/app/_ui/notice';
import { PageHeader, Panel, PanelNote } from '@/app/_ui/panel';
import { type Column, Table } from '@/app/_ui/table';
import { formatCompact, plural } from '@/lib/base/format';
import type { OwnPrice } from '@/lib/costs/prices/price-list';
import type { PriceTable } from '@/lib/costs/prices/table';
import { US_ONLY_FACTOR, WEB_SEARCH_USD } from '@/lib/pricing/built-in';
import { AliasForm, isSameEntry, PriceForm, RATE_LABELS, useSavePrices } from './price-forms';

const RATE = new Intl.NumberFormat('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 6 });

function termsOf({ from, fastFactor, usOnlyFactor, webSearchUsd, longPrompt }: OwnPrice): string {
  const terms = [
    from && `from ${from}`,
    fastFactor && `fast ×${fastFactor}`,
    usOnlyFactor && `US only ×${usOnlyFactor}`,
    webSearchUsd !== undefined && `search $${webSearchUsd}`,
    longPrompt && `over ${formatCompact(longPrompt.over)} tokens ${longPrompt.rates.join(' / ')}`,
  ];
  return terms.filter(Boolean).join(', ');
}

type Alias = PriceTable['aliases'][number];

function AliasNote({ alias }: { alias?: Alias }): ReactNode {
  return alias && <span className="block text-caution text-small">Not used: an alias prices it as {alias.model}</span>;
}

function Prices({ table }: { table: PriceTable }): ReactNode {
  const { prices: own, builtIn, aliases } = table;
  const rows = [...own, ...builtIn.filter((price) => !own.some((other) => isSameEntry(other, price)))];
  const columns: Column<OwnPrice>[] = [
    {
      title: 'Model',
      className: 'whitespace-normal!',
      cell: (price) => (
        <span className="wrap-anywhere">
          <span className="mr-2 font-medium">{price.model}</span>{' '}
          <span className="text-faint text-small">
            {[own.includes(price) && 'your own', termsOf(price)].filter(Boolean).join(', ')}
          </span>
          <AliasNote alias={aliases.find(({ alias }) => alias === price.model)} />
        </span>
      ),
    },
    ...RATE_LABELS.map((title, index) => ({
      title,
      numeric: true,
      className: index < 2 ? 'w-16' : 'w-23 max-md:hidden',
      cell: ({ rates }: OwnPrice) => RATE.format(rates[index] ?? 0),
    })),
    {
      title: 'Actions',
      untitled: true,
      numeric: true,
      className: 'w-18',
      cell: (price) => (
        <DialogButton small label="Edit" title={`Price of ${price.model}`}>
          {(close) => <PriceForm table={table} price={price} onDone={close} />}
        </DialogButton>
      ),
    },
  ];
  return (
    <Panel title="Dollars for a million tokens" count={rows.length}>
      <Table columns={columns} rows={rows} keyOf={({ model, from }) => `${model} ${from}`} />
      <PanelNote>
        Unless a row says otherwise, US-only inference is ×{US_ONLY_FACTOR} and a web search ${WEB_SEARCH_USD}. Bedrock
        and Vertex names, dates and <code>[1m]</code> are taken off first. A change reprices the list cost of all
        history; what the CLI reported stays.
      </PanelNote>
    </Panel>
  );
}

function RemoveAliasButton({ table, alias }: { table: PriceTable; alias: string }): ReactNode {
  const action = useSavePrices(table);
  const mutate = (): void => action.mutate({ aliases: table.aliases.filter((other) => other.alias !== alias) });
  return (
    <ActionButton small aria-label={`Remove ${alias}`} action={{ ...action, mutate }}>
      Remove
    </ActionButton>
  );
}

function Aliases({ table }: { table: PriceTable }): ReactNode {
  const columns: Column<Alias>[] = [
    { title: 'Reported as', cell: ({ alias }) => <span title={alias}>{alias}</span> },
    { title: 'Priced as', cell: ({ model }) => model },
    {
      title: 'Actions',
      untitled: true,
      numeric: true,
      className: 'w-24',
      cell: ({ alias }) => <RemoveAliasButton table={table} alias={alias} />,
    },
  ];
  return (
    <Panel title="Aliases" count={table.aliases.length}>
      <Table columns={columns} rows={table.aliases} keyOf={({ alias }) => alias} />
    </Panel>
  );
}

function AddButtons({ table, model }: { table: PriceTable; model?: string }): ReactNode {
  const small = model !== undefined;
  return (
    <>
      <DialogButton small={small} label="Add an alias" title={`Add an alias ${small ? `for ${model}` : ''}`.trim()}>
        {(close) => <AliasForm table={table} alias={model} onDone={close} />}
      </DialogButton>
      <DialogButton small={small} label="Add a price" title={`Add a price ${small ? `for ${model}` : ''}`.trim()}>
        {(close) => <PriceForm table={table} price={{ model }} onDone={close} />}
      </DialogButton>
    </>
  );
}

export function PricesView(): ReactNode {
  const query = useApi<PriceTable>('/prices', {}, { isCostly: true, hasRelativeTimes: true });
  return (
    <Loaded query={query}>
      {(table) => (
        <>
          <PageHeader title="Prices">
            <AddButtons table={table} />
          </PageHeader>
          {table.pendingSessions > 0 && (
            <Notice>Repricing history: {plural(table.pendingSessions, 'session')} to go.</Notice>
          )}
          {table.pendingSessions === 0 &&
            table.unpricedModels.map((model) => (
              <Notice key={model} tone="caution">
                <div className="flex flex-wrap items-center gap-2">
                  <p className="mr-auto">{model} has been used, and has no price.</p>
                  <AddButtons table={table} model={model} />
                </div>
              </Notice>
            ))}
          {table.aliases.length > 0 && <Aliases table={table} />}
          <Prices table={table} />
        </>
      )}
    </Loaded>
  );
}
