'use client';

import { createContext, useContext } from 'react';
import type { Catalog } from '@/lib/views/catalog';
import type { DimensionInfo } from '@/lib/views/dimension';

export const CatalogContext = createContext<Catalog | undefined>(undefined);

/** Every dashboard page is inside the provider, so the catalog is always there. */
export const useCatalog = (): Catalog => useContext(CatalogContext) as Catalog;

export const labelOfValue = (dimension: DimensionInfo | undefined, value: string): string =>
  new Map(Object.entries(dimension?.valueLabels ?? {})).get(value) ?? value;

/** Returns a function that puts a value of the named dimension into words. */
export function useValueLabel(name: string): (value: string) => string {
  const dimension = useCatalog().dimensions.find((one) => one.name === name);
  return (value) => labelOfValue(dimension, value);
}
