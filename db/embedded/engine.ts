// Starts PGlite, the embedded Postgres, so that a commit survives a crash or a power cut.
import fs from 'node:fs';
import path from 'node:path';
import { PGlite } from '@electric-sql/pglite';

/** This describes the part of Emscripten's Node file system that `patchFsync` changes. */
interface NodeFileSystem {
  stream_ops: { fsync?: (stream: { nfd?: number; node: unknown }) => number };
  realPath(node: unknown): string;
}

const DURABLE_START_PARAMS = [
  ...PGlite.defaultStartParams.filter((flag) => flag !== '-F'),
  ...['fsync=on', 'wal_sync_method=fsync', 'timezone=UTC'].flatMap((setting) => ['-c', setting]),
];

function syncPath(target: string): void {
  // Windows cannot sync a folder, or a file that is open only for reading.
  if (process.platform === 'win32') return;
  const descriptor = fs.openSync(target, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Replaces PGlite's fsync, which does nothing. This depends on PGlite's internals, so a test counts the calls. */
function patchFsync(engine: PGlite): void {
  const files = (engine.Module as unknown as { NODEFS: NodeFileSystem }).NODEFS;
  files.stream_ops.fsync = ({ nfd, node }) => {
    if (nfd === undefined) syncPath(files.realPath(node));
    else fs.fsyncSync(nfd);
    return 0;
  };
}

/** Creates the database in a temporary folder and then renames it, because a half-created folder would never open. */
async function initialise(folder: string): Promise<void> {
  const tempFolder = `${folder}.new`;
  fs.rmSync(tempFolder, { recursive: true, force: true });
  await (await PGlite.create(tempFolder)).close();
  for (const entry of fs.readdirSync(tempFolder, { recursive: true, encoding: 'utf8' }))
    syncPath(path.join(tempFolder, entry));
  syncPath(tempFolder);
  fs.renameSync(tempFolder, folder);
  syncPath(path.dirname(folder));
}

export async function startEngine(folder: string): Promise<PGlite> {
  if (!fs.existsSync(folder)) await initialise(folder);
  const engine = await PGlite.create(folder, { startParams: DURABLE_START_PARAMS });
  patchFsync(engine);
  return engine;
}
