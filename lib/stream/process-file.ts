import { epochMs, fields, parseJson, text } from './raw';

/** What a CLI process says of itself in `sessions/PID.json`, in its config folder, for as long as it runs. */
export interface ProcessFile {
  sessionId: string;
  startedAt: number;
  /** On Linux, this is the process's start time as `/proc/PID/stat` gives it. */
  processStart?: string;
}

/** Returns undefined for a file that is half written. The id is checked because it becomes part of a path. */
export function parseProcessFile(json: string): ProcessFile | undefined {
  const file = fields(parseJson(json));
  const [sessionId = '', startedAt] = [text(file.sessionId), epochMs(file.startedAt)];
  if (!/^[\w-]+$/.test(sessionId) || startedAt === undefined) return undefined;
  return { sessionId, startedAt, processStart: text(file.procStart) };
}
