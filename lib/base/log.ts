type Fields = Record<string, string | number | boolean | undefined>;

/** Writes to the server's log. Callers must not pass session content or secrets. */
export interface Log extends Record<'debug' | 'info' | 'warn', (fields: Fields, message: string) => void> {
  failure(doing: string, error: unknown): void;
}
