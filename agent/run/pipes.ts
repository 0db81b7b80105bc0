import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import type { Readable } from 'node:stream';

export interface Pipe {
  /** This descriptor is for the child. Close it once the child has started. */
  writeEnd: number;
  readEnd: Readable;
}

function open(fifo: string): Pipe {
  const fd = fs.openSync(fifo, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  return {
    writeEnd: fs.openSync(fifo, fs.constants.O_WRONLY),
    readEnd: new net.Socket({ fd, readable: true, writable: false }),
  };
}

/**
 * Makes real pipes for a child's stdout and stderr. Node's own are sockets, and on Linux a script that writes to
 * `/dev/stderr` fails on those. Returns undefined on other systems or on failure, and the caller then uses Node's.
 */
export function makePipes(): [Pipe, Pipe] | undefined {
  if (process.platform !== 'linux') return undefined;
  let folder: string | undefined;
  try {
    folder = fs.mkdtempSync(path.join(os.tmpdir(), 'runvigil-'));
    const [out, err] = [path.join(folder, 'out'), path.join(folder, 'err')];
    execFileSync('mkfifo', [out, err], { stdio: 'ignore' });
    return [open(out), open(err)];
  } catch {
    return undefined;
  } finally {
    if (folder) fs.rmSync(folder, { recursive: true, force: true });
  }
}
