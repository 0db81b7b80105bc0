'use client';

import type { UseMutationResult } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { send } from '@/app/_data/api';
import { useAction } from '@/app/_data/use-action';
import { Button, choicesOf } from '@/app/_ui/controls';
import { Form, numberIn, SelectField, TextField, textIn } from '@/app/_ui/form';
import type { OwnPrice, OwnPrices } from '@/lib/costs/prices/price-list';
import type { PriceTable } from '@/lib/costs/prices/table';
import { US_ONLY_FACTOR, WEB_SEARCH_USD } from '@/lib/pricing/built-in';
import { canonicalModel } from '@/lib/pricing/models';

export const RATE_LABELS = ['Input', 'Output', 'Cache read', '5 min write', '1 h write'];

const AMOUNT = { type: 'number', min: 0, step: 'any' };

export const isSameEntry = (a: Partial<OwnPrice>, b: Partial<OwnPrice>): boolean =>
  a.model === b.model && a.from === b.from;

export function useSavePrices(
  { prices, aliases }: PriceTable,
  onDone?: () => void,
): UseMutationResult<unknown, Error, Partial<OwnPrices>> {
  return useAction((changed: Partial<OwnPrices>) => send('PUT', '/prices', { prices, aliases, ...changed }), onDone);
}

function RateFields({
  name,
  legend,
  rates,
  required,
}: {
  name: string;
  legend: string;
  rates?: number[];
  required: boolean;
}): ReactNode {
  return (
    <fieldset>
      <legend className="mb-1 text-soft">{legend}</legend>
      <div className="grid grid-cols-3 gap-2 sm:grid-cols-5">
        {RATE_LABELS.map((label, index) => (
          <TextField
            {...AMOUNT}
            key={label}
            label={label}
            name={`${name}${index}`}
            required={required}
            defaultValue={rates?.[index]}
          />
        ))}
      </div>
    </fieldset>
  );
}

function priceIn(form: FormData): OwnPrice {
  const optional = (name: string): number | undefined => numberIn(form, name) ?? undefined;
  const ratesOf = (name: string): OwnPrice['rates'] =>
    RATE_LABELS.map((_, index) => numberIn(form, `${name}${index}`)) as OwnPrice['rates'];
  const over = optional('over');
  return {
    model: canonicalModel(textIn(form, 'model')),
    from: textIn(form, 'from') || undefined,
    rates: ratesOf('rate'),
    longPrompt: over === undefined ? undefined : { over, rates: ratesOf('long') },
    fastFactor: optional('fast'),
    usOnlyFactor: optional('usOnly'),
    webSearchUsd: optional('search'),
  };
}

export function PriceForm({
  table,
  price = {},
  onDone,
}: {
  table: PriceTable;
  price?: Partial<OwnPrice>;
  onDone(): void;
}): ReactNode {
  const action = useSavePrices(table, onDone);
  const [hasTier, setHasTier] = useState(price.longPrompt !== undefined);
  const without = (entry: Partial<OwnPrice>): OwnPrice[] => table.prices.filter((own) => !isSameEntry(own, entry));
  const save = (form: FormData): void => action.mutate({ prices: [...without(priceIn(form)), priceIn(form)] });
  const isOwn = table.prices.some((own) => isSameEntry(own, price));
  return (
    <Form
      action={action}
      submit="Save and reprice"
      onSubmit={save}
      more={isOwn && <Button onClick={() => action.mutate({ prices: without(price) })}>Remove this price</Button>}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField label="Model" name="model" required spellCheck={false} defaultValue={price.model} />
        <TextField
          label="From (UTC)"
          name="from"
          type="date"
          defaultValue={price.from}
          hint="Another day adds a price. Empty is from the start."
        />
      </div>
      <RateFields name="rate" legend="Dollars for a million tokens" rates={price.rates} required />
      <div className="grid grid-cols-2 gap-2 sm:grid-cols-4">
        <TextField {...AMOUNT} label="Fast mode (×)" name="fast" defaultValue={price.fastFactor} placeholder="1" />
        <TextField
          {...AMOUNT}
          label="US only (×)"
          name="usOnly"
          defaultValue={price.usOnlyFactor}
          placeholder={String(US_ONLY_FACTOR)}
        />
        <TextField
          {...AMOUNT}
          label="Web search ($)"
          name="search"
          defaultValue={price.webSearchUsd}
          placeholder={String(WEB_SEARCH_USD)}
        />
        <TextField
          type="number"
          min={1}
          label="Long prompt over"
          name="over"
          defaultValue={price.longPrompt?.over}
          placeholder="No tier"
          onChange={({ target }) => setHasTier(target.value !== '')}
        />
      </div>
      {hasTier && (
        <RateFields name="long" legend="For a request with a long prompt" rates={price.longPrompt?.rates} required />
      )}
    </Form>
  );
}

export function AliasForm({ table, alias, onDone }: { table: PriceTable; alias?: string; onDone(): void }): ReactNode {
  const models = [...new Set([...table.prices, ...table.builtIn].map((price) => price.model))];
  const [model, setModel] = useState(models[0] ?? null);
  const action = useSavePrices(table, onDone);
  return (
    <Form
      action={action}
      submit="Save and reprice"
      onSubmit={(form) =>
        action.mutate({ aliases: [...table.aliases, { alias: textIn(form, 'alias'), model: model ?? '' }] })
      }
    >
      <TextField
        label="Name as reported"
        name="alias"
        required
        spellCheck={false}
        defaultValue={alias}
        hint="A gateway’s name for a model, or a Bedrock profile’s ARN"
      />
      <SelectField label="Priced as" choices={choicesOf(models)} value={model} onChange={setModel} />
    </Form>
  );
}
