import { parseAsString } from 'nuqs';
import type { DimensionName } from '@/lib/views/dimensions';
import { useCatalog } from './catalog';

export type DimensionParsers = Record<DimensionName, typeof parseAsString>;

/** Gives `useQueryStates` one URL parameter for each dimension that a page can be filtered by. */
export const useDimensionParsers = (): DimensionParsers =>
  Object.fromEntries(useCatalog().dimensions.map(({ name }) => [name, parseAsString])) as DimensionParsers;
