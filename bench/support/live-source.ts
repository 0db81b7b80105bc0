import { gzipSync } from 'node:zlib';
import { locator } from '@/agent/host/project';
import { chunksOf } from '@/lib/base/collections';
import { StreamReader } from '@/lib/stream/reader';
import type { Batch, Part } from '@/lib/wire/batch';
import { WIRE_VERSION } from '@/lib/wire/limits';
import { timeOf } from './figures';
import type { Server } from './server';

const HOST = { id: 'host', name: 'host', agentVersion: '0', ephemeral: false };
const BATCH_EVENTS = 1000;

/** Stands for an agent that follows one stream or file, with the agent's own reader. */
export class LiveSource {
  private readonly reader = new StreamReader({ privacy: { patterns: [], hashKey: 'key' }, locate: locator({}) });

  constructor(
    private readonly id: string,
    private readonly kind: Part['source']['kind'] = 'child',
  ) {}

  partsOf(lines: string, ended = false): Part[] {
    const source = { id: this.id, kind: this.kind, history: false, ended, skippedLines: 0, currentAt: Date.now() };
    return chunksOf(this.reader.push(Buffer.from(lines), Date.now()), BATCH_EVENTS).map((events) => ({
      source,
      events,
    }));
  }

  /** Returns the time that the server took. */
  async send(server: Server, lines: string): Promise<number> {
    const parts = this.partsOf(lines);
    if (parts.length === 0) throw new Error('The lines gave no event.');
    let ms = 0;
    for (const part of parts) ms += await sendParts(server, [part]);
    return ms;
  }
}

/** Sends one batch, and returns the time that the server took. */
export function sendParts(server: Server, parts: Part[]): Promise<number> {
  const batch: Batch = { version: WIRE_VERSION, sentAt: Date.now(), host: HOST, parts };
  const body = gzipSync(JSON.stringify(batch), { level: 1 });
  return timeOf(() => server.ingest(body));
}
