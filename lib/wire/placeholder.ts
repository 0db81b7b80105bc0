const PREFIX = 'run-';

/** Stands for a command that has named no session yet, so that one which never does is still seen. */
export const placeholderSessionId = (sourceId: string): string => PREFIX + sourceId;

export const sourceOfPlaceholder = (sessionId: string): string | undefined =>
  sessionId.startsWith(PREFIX) ? sessionId.slice(PREFIX.length) : undefined;
