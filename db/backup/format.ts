// A backup is gzipped JSON Lines: a header, the rows of each table in pieces, and a line that says it is whole.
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
  /** The newest migration of the database that it was taken from. */
  migration: z.int().catch(0),
  createdAt: z.string().catch(''),
});

export type Header = z.output<typeof headerSchema>;

export interface TextChunk {
  table: string;
  count: number;
  /** Left for Postgres to parse, since JavaScript would round large integers. */
  line: string;
}

export const pieceLine = (table: string, rows: string[]): string =>
  `{"table":"${table}","count":${rows.length},"rows":[${rows.join()}]}\n`;

export const endLine = (rows: number): string => `{"end":true,"rows":${rows}}\n`;

const PIECE = /^\{"table":"(\w+)","count":(\d+),/;

const notWhole = (): BackupError => new BackupError('The file is cut short or damaged.');
const notABackup = (): BackupError => new BackupError('The file is not a Runvigil backup.');

/** Only at a line feed: `readline` would also break at the separators that JSON allows within a string. */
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
    throw hasBegun || code === 'Z_BUF_ERROR' ? notWhole() : notABackup();
  }
}

function headerOf(line = ''): Header {
  let header: Header;
  try {
    header = headerSchema.parse(JSON.parse(line));
  } catch {
    throw notABackup();
  }
  if (header.version > BACKUP_VERSION) throw tooNew();
  return header;
}

export const tooNew = (): BackupError =>
  new BackupError('The backup was made by a newer Runvigil. Upgrade this one to restore it.');

async function* piecesOf(lines: AsyncIterable<string>): AsyncGenerator<TextChunk> {
  let [rows, hasEnded] = [0, false];
  for await (const line of lines) {
    const [, table, count] = PIECE.exec(line) ?? [];
    if (hasEnded || (!table && line !== endLine(rows))) throw notWhole();
    hasEnded = !table;
    rows += Number(count ?? 0);
    if (table) yield { table, count: Number(count), line };
  }
  if (!hasEnded) throw notWhole();
}

/** `pieces` throws before its end unless gzip's checksum and the count of rows both hold. */
export async function readBackup(file: string): Promise<{ header: Header; pieces: AsyncGenerator<TextChunk> }> {
  const lines = linesOf(file);
  return { header: headerOf((await lines.next()).value), pieces: piecesOf(lines) };
}

export async function beginsAsBackup(file: string): Promise<boolean> {
  const lines = linesOf(file);
  try {
    return headerSchema.safeParse(JSON.parse((await lines.next()).value)).success;
  } catch {
    return false;
  } finally {
    await lines.return(undefined);
  }
}

export interface Contents extends Header {
  sessions: number;
}

/** Reads all of it, and stores nothing. */
export async function checkBackup(file: string): Promise<Contents> {
  const { header, pieces } = await readBackup(file);
  let sessions = 0;
  for await (const { table, count } of pieces) if (table === 'sessions') sessions += count;
  return { ...header, sessions };
}
