// PGlite blocks its thread for as long as a query takes, so it gets a thread of its own.
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parentPort, workerData } from 'node:worker_threads';
import { startEngine } from './engine';
import { initialise } from './initialise';

if (!parentPort) throw new Error('This file is run as a worker thread.');
const port = parentPort;
const folder = workerData as string;
if (!fs.existsSync(folder)) initialise(folder, fileURLToPath(new URL('empty-database.json', import.meta.url)));
const engine = await startEngine(folder);

port.on('message', async (request: Uint8Array[] | 'close') => {
  if (request === 'close') {
    await engine.close();
    port.close();
    return;
  }
  // Each reply is copied, because the engine reuses its buffer.
  port.postMessage(Buffer.concat(request.map((message) => Buffer.from(engine.execProtocolRawSync(message)))));
});
port.postMessage('ready');
