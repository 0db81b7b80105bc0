// Locks the data folder. Node has no file locks, so this uses a listening socket, which the kernel closes however the
// process dies.
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtemp, readdir, realpath, rm, symlink } from 'node:fs/promises';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { DatabaseSetupError } from '../database';

type Unlock = () => Promise<void>;

const MAX_SOCKET_PATH_BYTES = 100;

const inUse = (dataDir: string): Error =>
  new DatabaseSetupError(
    `The data folder ${dataDir} is locked: another Runvigil is using it. Stop that one first, or give another --data-dir.`,
  );

async function listenOn(address: string): Promise<net.Server> {
  const server = net.createServer((socket) => socket.destroy()).unref();
  await once(server.listen(address), 'listening');
  return server;
}

async function isHeld(address: string): Promise<boolean> {
  const socket = net.connect(address);
  try {
    await once(socket, 'connect');
    return true;
  } catch (error) {
    return !['ECONNREFUSED', 'ENOENT', 'ENOTSOCK'].includes((error as NodeJS.ErrnoException).code ?? '');
  } finally {
    socket.destroy();
  }
}

/** A socket's path may be only about 100 bytes long, so a deep folder is reached through a link. */
async function viaShortPath<Result>(folder: string, use: (short: string) => Promise<Result>): Promise<Result> {
  if (Buffer.byteLength(folder) + 16 < MAX_SOCKET_PATH_BYTES) return use(folder);
  const parent = await mkdtemp(path.join(Buffer.byteLength(os.tmpdir()) < 60 ? os.tmpdir() : '/tmp', 'rv'));
  try {
    await symlink(folder, path.join(parent, 'l'));
    return await use(path.join(parent, 'l'));
  } finally {
    await rm(parent, { recursive: true });
  }
}

async function lockByPipe(dataDir: string): Promise<Unlock> {
  const id = createHash('sha256')
    .update(await realpath(dataDir))
    .digest('hex');
  const server = await listenOn(`\\\\.\\pipe\\runvigil-${id}`).catch(() => Promise.reject(inUse(dataDir)));
  return async () => void server.close();
}

/** Each process creates its own socket before it looks for others, so two can both fail but never both succeed. */
export async function lockDataDir(dataDir: string): Promise<Unlock> {
  const folder = path.join(dataDir, 'lock');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  if (process.platform === 'win32') return lockByPipe(dataDir);

  const ownName = randomBytes(6).toString('hex');
  return viaShortPath(folder, async (short) => {
    const server = await listenOn(path.join(short, ownName));
    const unlock: Unlock = async () => {
      server.close();
      await rm(path.join(folder, ownName), { force: true });
    };
    for (const name of await readdir(folder)) {
      if (name === ownName) continue;
      if (await isHeld(path.join(short, name))) {
        await unlock();
        throw inUse(dataDir);
      }
      await rm(path.join(folder, name), { force: true });
    }
    return unlock;
  });
}
