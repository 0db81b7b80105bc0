import fs from 'node:fs';
import path from 'node:path';
import { PGlite } from '@electric-sql/pglite';

/** The part of Emscripten's Node file system that is patched below. */
interface NodeFileSystem {
  stream_ops: { fsync?: (stream: { nfd?: number; node: unknown }) => number };
  realPath(node: unknown): string;
}

const DURABLE_START = [
  ...PGlite.defaultStartParams.filter((flag) => flag !== '-F'),
  ...['fsync=on', 'wal_sync_method=fsync', 'timezone=UTC'].flatMap((setting) => ['-c', setting]),
];

function syncPath(target: string): void {
  // Windows cannot sync what is open only for reading, nor a folder at all.
  if (process.platform === 'win32') return;
  const descriptor = fs.openSync(target, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** PGlite's own fsync does nothing. This reaches into its internals, so a test counts the calls. */
function giveRealFsync(engine: PGlite): void {
  const files = (engine.Module as unknown as { NODEFS: NodeFileSystem }).NODEFS;
  files.stream_ops.fsync = ({ nfd, node }) => {
    if (nfd === undefined) syncPath(files.realPath(node));
    else fs.fsyncSync(nfd);
    return 0;
  };
}

/** A first start that is killed half-way leaves a folder that never opens, so it gets its real name last. */
async function initialise(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  fs.rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  for (const entry of fs.readdirSync(draft, { recursive: true, encoding: 'utf8' })) syncPath(path.join(draft, entry));
  syncPath(draft);
  fs.renameSync(draft, folder);
  syncPath(path.dirname(folder));
}

export async function startEngine(folder: string): Promise<PGlite> {
  if (!fs.existsSync(folder)) await initialise(folder);
  const engine = await PGlite.create(folder, { startParams: DURABLE_START });
  giveRealFsync(engine);
  return engine;
}
