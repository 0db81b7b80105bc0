// Starts PGlite, the embedded Postgres, so that a commit survives a crash or a power cut.
import fs from 'node:fs';
import { PGlite } from '@electric-sql/pglite';
import { syncPath } from './sync-path';

/** This describes the part of Emscripten's Node file system that `patchFsync` changes. */
interface NodeFileSystem {
  stream_ops: { fsync?: (stream: { nfd?: number; node: unknown }) => number };
  realPath(node: unknown): string;
}

/** PGlite fills all of its buffers with zeros at the start, so the default of 128 MB would always be in memory. */
const SETTINGS = ['fsync=on', 'wal_sync_method=fsync', 'timezone=UTC', 'shared_buffers=32MB'];

const DURABLE_START_PARAMS = [
  ...PGlite.defaultStartParams.filter((flag) => flag !== '-F'),
  ...SETTINGS.flatMap((setting) => ['-c', setting]),
];

/** Replaces PGlite's fsync, which does nothing. This depends on PGlite's internals, so a test counts the calls. */
function patchFsync(engine: PGlite): void {
  const files = (engine.Module as unknown as { NODEFS: NodeFileSystem }).NODEFS;
  files.stream_ops.fsync = ({ nfd, node }) => {
    if (nfd === undefined) syncPath(files.realPath(node));
    else fs.fsyncSync(nfd);
    return 0;
  };
}

export async function startEngine(folder: string): Promise<PGlite> {
  const engine = await PGlite.create(folder, { startParams: DURABLE_START_PARAMS });
  patchFsync(engine);
  return engine;
}
