const PREFIX = 'run-';

/** Returns a session id for a command that has not named one yet, so that a command which never does is still shown. */
export const placeholderSessionId = (sourceId: string): string => PREFIX + sourceId;

export const sourceOfPlaceholder = (sessionId: string): string | undefined =>
  sessionId.startsWith(PREFIX) ? sessionId.slice(PREFIX.length) : undefined;
