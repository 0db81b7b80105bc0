import { useMay } from '@/app/_data/rights';

const PAGES = {
  '/sessions': 'Sessions',
  '/jobs': 'Jobs',
  '/alerts': 'Alerts',
  '/health': 'Health',
  '/costs': 'Costs',
  '/hosts': 'Hosts',
};

/** Returns the pages that the signed-in user may open. */
export const usePages = (): [href: string, label: string][] =>
  Object.entries({
    '/': 'Overview',
    ...(useMay('own') && { '/mine': 'Mine' }),
    ...PAGES,
    ...(useMay('manage') && { '/settings': 'Settings' }),
  });
