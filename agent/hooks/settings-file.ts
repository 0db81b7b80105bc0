// Reads and writes Claude Code's `settings.json`, which is the person's own file and must survive our changes.
import fs from 'node:fs';
import path from 'node:path';
import { type Fields, isFields, parseJson } from '@/lib/stream/raw';
import { UserError } from '../errors';
import { claudeFolder, type Env, writePrivately } from '../host/home';

export const userSettingsFile = (env: Env): string => path.join(claudeFolder(env), 'settings.json');

const textOf = (file: string): string => (fs.existsSync(file) ? new TextDecoder().decode(fs.readFileSync(file)) : '');

/** A missing or empty file has no settings. */
export function readSettings(file: string): Fields {
  const text = textOf(file);
  const settings = text.trim() ? parseJson(text) : {};
  if (!isFields(settings))
    throw new UserError(`${file} is not a JSON object in UTF-8, so it was left alone. Correct it and try again.`);
  return settings;
}

/** Keeps the file's indentation, line endings and permissions, and writes through a link to it. */
export async function writeSettings(file: string, settings: Fields): Promise<void> {
  const before = textOf(file);
  const json = `${JSON.stringify(settings, null, /^[ \t]+(?=")/m.exec(before)?.[0] ?? 2)}\n`;
  const existing = fs.statSync(file, { throwIfNoEntry: false });
  const target = existing ? fs.realpathSync(file) : file;
  await writePrivately(target, before.includes('\r\n') ? json.replaceAll('\n', '\r\n') : json);
  if (existing) fs.chmodSync(target, existing.mode);
}
