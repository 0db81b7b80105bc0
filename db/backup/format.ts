// A backup is gzipped JSON Lines: a header, the rows of each table in chunks, and an end line with the total row count.
import fs from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { z } from 'zod';

export const BACKUP_VERSION = 1;
export const BACKUP_FORMAT = 'runvigil-backup';

export class BackupError extends Error {}

const headerSchema = z.object({
  format: z.literal(BACKUP_FORMAT),
  version: z.int(),
  /** This is the newest migration of the database that the backup was taken from. */
  migration: z.int().catch(0),
  createdAt: z.string().catch(''),
});

export type Header = z.output<typeof headerSchema>;

export interface TableChunk {
  table: string;
  count: number;
  /** The line is left for Postgres to parse, because JavaScript would round large integers. */
  line: string;
}

export const chunkLine = (table: string, rows: string[]): string =>
  `{"table":"${table}","count":${rows.length},"rows":[${rows.join()}]}\n`;

export const endLine = (rows: number): string => `{"end":true,"rows":${rows}}\n`;

const CHUNK_START = /^\{"table":"(\w+)","count":(\d+),/;

const damagedError = (): BackupError => new BackupError('The file is cut short or damaged.');
const notABackupError = (): BackupError => new BackupError('The file is not a Runvigil backup.');

/**
 * Splits only at line feeds. `readline` would also split at the Unicode separators that JSON allows within a string.
 */
async function* linesOf(file: string): AsyncGenerator<string> {
  const text = pipeline(fs.createReadStream(file), createGunzip({ chunkSize: 2 ** 18 }), () => undefined).setEncoding(
    'utf8',
  );
  let [rest, hasBegun] = ['', false];
  try {
    for await (const chunk of text as AsyncIterable<string>) {
      hasBegun = true;
      const lines = chunk.split('\n');
      lines[0] = rest + lines[0];
      rest = lines.pop() as string;
      for (const line of lines) yield `${line}\n`;
    }
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (!code.startsWith('Z_')) throw error;
    throw hasBegun || code === 'Z_BUF_ERROR' ? damagedError() : notABackupError();
  }
}

function headerOf(line = ''): Header {
  let header: Header;
  try {
    header = headerSchema.parse(JSON.parse(line));
  } catch {
    throw notABackupError();
  }
  if (header.version > BACKUP_VERSION) throw tooNewError();
  return header;
}

export const tooNewError = (): BackupError =>
  new BackupError('The backup was made by a newer Runvigil. Upgrade this one to restore it.');

async function* chunksIn(lines: AsyncIterable<string>): AsyncGenerator<TableChunk> {
  let [rows, hasEnded] = [0, false];
  for await (const line of lines) {
    const [, table, count] = CHUNK_START.exec(line) ?? [];
    if (hasEnded || (!table && line !== endLine(rows))) throw damagedError();
    hasEnded = !table;
    rows += Number(count ?? 0);
    if (table) yield { table, count: Number(count), line };
  }
  if (!hasEnded) throw damagedError();
}

/** Opens a backup. Iterating over `chunks` throws at the end if gzip's checksum or the row count is wrong. */
export async function readBackup(file: string): Promise<{ header: Header; chunks: AsyncGenerator<TableChunk> }> {
  const lines = linesOf(file);
  return { header: headerOf((await lines.next()).value), chunks: chunksIn(lines) };
}

export async function hasBackupHeader(file: string): Promise<boolean> {
  const lines = linesOf(file);
  try {
    return headerSchema.safeParse(JSON.parse((await lines.next()).value)).success;
  } catch {
    return false;
  } finally {
    await lines.return(undefined);
  }
}

export interface BackupSummary extends Header {
  sessions: number;
}

/** Reads the whole backup to verify it, and restores nothing. */
export async function checkBackup(file: string): Promise<BackupSummary> {
  const { header, chunks } = await readBackup(file);
  let sessions = 0;
  for await (const { table, count } of chunks) if (table === 'sessions') sessions += count;
  return { ...header, sessions };
}
