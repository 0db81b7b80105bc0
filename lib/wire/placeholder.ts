/** Stands for a command that has named no session yet, so that one which never does is still seen. */
export const placeholderSessionId = (sourceId: string): string => `run-${sourceId}`;
