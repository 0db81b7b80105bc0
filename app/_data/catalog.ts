'use client';

import { createContext, useContext } from 'react';
import type { Catalog } from '@/lib/views/catalog';

export const CatalogContext = createContext<Catalog | undefined>(undefined);

/** Every dashboard page is inside the provider, so the catalog is always there. */
export const useCatalog = (): Catalog => useContext(CatalogContext) as Catalog;
