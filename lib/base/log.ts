type Fields = Record<string, string | number | boolean | undefined>;

/** Writes to the server's log. Callers must not pass session content or secrets. */
export interface Log extends Record<'debug' | 'info' | 'warn', (fields: Fields, message: string) => void> {
  failure(doing: string, error: unknown): void;
}

/** Postgres and JSON.parse quote the bad value in their errors, and it may be content. */
export const withoutValues = (message: string): string => message.replace(/["'`].*["'`]/s, '…').slice(0, 300);
