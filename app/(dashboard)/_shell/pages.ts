export const PAGES = {
  '/': 'Overview',
  '/sessions': 'Sessions',
  '/alerts': 'Alerts',
  '/health': 'Health',
  '/costs': 'Costs',
  '/hosts': 'Hosts',
  '/settings': 'Settings',
};
