import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { withParams } from '@/lib/base/paths';
import type { Page } from '@/lib/query/paging';
import { api } from './api';

/** Heartbeats and the passing of time change these lists, and the live stream announces neither. */
const POLL_MS = 3000;

async function wholeList<Item>(path: string, cursor?: string): Promise<Item[]> {
  const { items, nextCursor } = await api<Page<Item>>(withParams(path, { limit: 200, cursor }));
  return nextCursor ? [...items, ...(await wholeList<Item>(path, nextCursor))] : items;
}

/** Loads every page of a list, so use it only for lists that are always short. */
export function useWholeList<Item>(path: string): UseQueryResult<Item[]> {
  return useQuery({ queryKey: [path], queryFn: () => wholeList<Item>(path), refetchInterval: POLL_MS });
}
