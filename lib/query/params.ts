import { z } from 'zod';
import { isTimeZone } from '@/lib/base/time';
import { name } from '@/lib/wire/fields';

export const nameParam = name.refine((text) => !text.includes('\0'), 'must not hold a NUL character');

/** People type these names, so spaces around them are trimmed. */
export const trimmedName = z.string().trim().pipe(name);

export const idParams = z.object({ id: nameParam });

/** Parses a comma-separated list of the given values. */
export const listParam = <Value extends string>(values: readonly Value[]): z.ZodType<Value[]> =>
  z
    .string()
    .transform((text) => text.split(','))
    .pipe(z.array(z.enum(values)) as z.ZodType<Value[], string[]>);

export const ISO_TIME = 'must be an ISO time such as 2026-03-01T00:00:00Z';

export const timeParam = z
  .string()
  // An unescaped `+` in a query arrives as a space.
  .transform((text) => text.replace(/ (?=\d\d:\d\d$)/, '+'))
  .pipe(
    z.union(
      [z.iso.datetime({ offset: true }), z.iso.datetime({ offset: true, precision: -1 }), z.iso.date()],
      ISO_TIME,
    ),
  )
  .transform((text) => Date.parse(text))
  .pipe(
    z.number().min(Date.parse('0001-01-01T00:00:00Z'), ISO_TIME).max(Date.parse('9999-12-31T23:59:59.999Z'), ISO_TIME),
  );

export const timeZoneParam = z.string().refine(isTimeZone, 'must be an IANA name such as Europe/Berlin').default('UTC');

export const isOrderedRange = ({ from, to }: { from?: number; to?: number }): boolean =>
  from === undefined || to === undefined || from <= to;
