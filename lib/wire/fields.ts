import { z } from 'zod';
import { MAX_LIST_LENGTH, MAX_NAME_LENGTH } from './limits';

export const name = z.string().min(1).max(MAX_NAME_LENGTH);

/** Counts are bounded so that their sums and prices stay exact and fit the database's integers. */
export const count = z.int().min(0).max(1e12);

export const dollars = z.number().min(0).max(1e6);

/** Milliseconds since 1970, up to the year 2100. */
export const instant = z.int().min(0).max(4_102_444_800_000);

export const listOf = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> => z.array(item).max(MAX_LIST_LENGTH);
