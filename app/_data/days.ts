// Calendar days in the viewer's time zone.
export const viewerTimeZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;

export function startOfDay(at: number | Date, daysLater = 0): Date {
  const date = new Date(at);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysLater);
}

/** As YYYY-MM-DD, which is how Swedish writes dates. */
export const dayKey = (date: Date): string => date.toLocaleDateString('sv-SE');

export const dayOf = (key: string): Date => new Date(`${key}T00:00`);

export const formatDay = (date: Date): string => date.toLocaleDateString('en-US', { month: 'short', day: 'numeric' });

export const formatHour = (date: Date): string => date.toLocaleTimeString('en-GB', { timeStyle: 'short' });
