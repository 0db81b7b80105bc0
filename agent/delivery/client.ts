import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { fields, parseJson } from '@/lib/stream/raw';
import type { Batch, HostReport, Part, Receipt } from '@/lib/wire/batch';
import { INGEST_PATH, MAX_BATCH_EVENTS, MAX_BATCH_PARTS, MAX_BODY_BYTES, WIRE_VERSION } from '@/lib/wire/limits';
import { halve } from '@/lib/wire/parts';
import { codeOf, messageOf } from '../errors';
import type { Connection } from '../host/connection';
import { DeliveryError, failureOf } from './failure';
import { countEvents, partWithoutContent } from './parts';
import { request } from './request';

/** Delivers one batch, already serialised, or throws a `DeliveryError`. */
export type Transport = (json: string, signal?: AbortSignal) => Promise<Receipt>;

const HEADERS = { 'content-type': 'application/json', 'content-encoding': 'gzip' };

/** The connection is looked up each time, so that an agent which started before its server finds it later. */
export function httpTransport(connect: () => Connection): Transport {
  return async (json, signal) => {
    let connection: Connection;
    try {
      connection = connect();
    } catch (error) {
      throw new DeliveryError('setup', messageOf(error));
    }
    const body = await promisify(gzip)(json, { level: 1 });
    const reply = await request(connection, {
      method: 'POST',
      path: INGEST_PATH,
      headers: HEADERS,
      body,
      signal,
    }).catch((error: unknown) => {
      const hint = /SELF_SIGNED|UNABLE_TO/.test(codeOf(error) ?? '')
        ? ' Trust its authority with `runvigil login --ca-file FILE`.'
        : '';
      throw new DeliveryError('outage', `Cannot reach ${connection.url}: ${messageOf(error)}.${hint}`);
    });
    // The status alone is not enough, because a proxy's sign-in page also answers 200.
    const receipt = fields(parseJson(reply.text));
    if (reply.status === 200 && typeof receipt.accepted === 'number') return receipt as unknown as Receipt;
    throw failureOf(connection.url, reply, Date.now());
  };
}

/** Prints each batch instead of sending it, for `--dry-run`. */
export function printingTransport(output: NodeJS.WritableStream): Transport {
  return async (json) => {
    await new Promise((written) => output.write(`${json}\n`, written));
    const { parts } = JSON.parse(json) as Batch;
    return { accepted: countEvents(parts), rejected: [], atRest: parts.map(({ source }) => source.id) };
  };
}

export function warnIfRejected({ rejected }: Receipt, warn: (message: string) => void): void {
  if (rejected[0]) warn(`The server set some events aside: ${rejected[0].reason}`);
}

/** Sends parts to the server's ingest route, and splits batches that are too large. */
export class Client {
  /** A batch longer than this is split before it is sent. A 413 from a proxy lowers the limit. */
  private maxLength = MAX_BODY_BYTES / 2;

  constructor(
    private readonly transport: Transport,
    private readonly describeHost: () => HostReport,
    private readonly now: () => number = Date.now,
  ) {}

  /** Resolves once the server has committed every part, in as many batches as that takes. */
  async send(parts: Part[], signal?: AbortSignal): Promise<Receipt> {
    const halves = halve(parts);
    if (halves && (parts.length > MAX_BATCH_PARTS || countEvents(parts) > MAX_BATCH_EVENTS))
      return this.sendEach(halves, signal);
    const batch: Batch = { version: WIRE_VERSION, sentAt: this.now(), host: this.describeHost(), parts };
    const json = JSON.stringify(batch);
    if (halves && json.length > this.maxLength) return this.sendEach(halves, signal);

    try {
      return await this.transport(json, signal);
    } catch (error) {
      if (!(error instanceof DeliveryError) || error.kind !== 'too_large') throw error;
      this.maxLength = Math.min(this.maxLength, json.length / 2);
      if (halves) return this.sendEach(halves, signal);
      if (!parts[0]?.events[0]?.content) throw error;
      return this.send(parts.map(partWithoutContent), signal);
    }
  }

  private async sendEach([first, second]: [Part[], Part[]], signal?: AbortSignal): Promise<Receipt> {
    const a = await this.send(first, signal);
    const b = await this.send(second, signal);
    const resent = new Set(second.map(({ source }) => source.id));
    return {
      accepted: a.accepted + b.accepted,
      rejected: [...a.rejected, ...b.rejected],
      atRest: [...a.atRest.filter((id) => !resent.has(id)), ...b.atRest],
    };
  }
}
