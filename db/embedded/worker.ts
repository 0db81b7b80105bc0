// PGlite blocks its thread for as long as a query takes, so it gets a thread of its own.
import { parentPort, workerData } from 'node:worker_threads';
import { startEngine } from './engine';

if (!parentPort) throw new Error('This file is run as a worker thread.');
const port = parentPort;
const engine = await startEngine(workerData as string);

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
