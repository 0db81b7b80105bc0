export const THEME_COOKIE = 'runvigil-theme';

export type Theme = 'light' | 'dark';

export const asTheme = (value: string | undefined): Theme | undefined =>
  value === 'light' || value === 'dark' ? value : undefined;
