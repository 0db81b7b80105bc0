import { promisify } from 'node:util';
import { gzip, gzipSync } from 'node:zlib';
import { fields, parseJson } from '@/lib/stream/raw';
import type { Batch, HostReport, Part, Receipt } from '@/lib/wire/batch';
import { INGEST_PATH, MAX_BATCH_EVENTS, MAX_BATCH_PARTS, MAX_BODY_BYTES, WIRE_VERSION } from '@/lib/wire/limits';
import { halve } from '@/lib/wire/parts';
import { codeOf, messageOf, warnOnce } from '../errors';
import type { Connection } from '../host/connection';
import { DeliveryError, failureOf } from './failure';
import { countEvents, partWithoutContent } from './parts';
import { request } from './request';
import type { Spool } from './spool';

/** Delivers one batch, already serialised, or throws a `DeliveryError`. */
export type Transport = (json: string, signal?: AbortSignal) => Promise<Receipt>;

const HEADERS = { 'content-type': 'application/json', 'content-encoding': 'gzip' };

/** Below this length, handing the work to the thread pool costs more than the work. */
const SHORT_LENGTH = 64 * 1024;

/** In the thread pool, compression pauses after each chunk of output until this thread is free, so chunks are large. */
const compress = async (json: string): Promise<Buffer> =>
  json.length < SHORT_LENGTH
    ? gzipSync(json, { level: 1 })
    : promisify(gzip)(json, { level: 1, chunkSize: json.length >> 2 });

/** The connection is looked up each time, so that an agent which started before its server finds it later. */
export function httpTransport(connect: () => Connection): Transport {
  return async (json, signal) => {
    let connection: Connection;
    try {
      connection = connect();
    } catch (error) {
      throw new DeliveryError('setup', messageOf(error));
    }
    const body = await compress(json);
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

async function sendEach(
  [first, second]: [Part[], Part[]],
  send: (parts: Part[]) => Promise<Receipt>,
): Promise<Receipt> {
  const a = await send(first);
  const b = await send(second);
  const resent = new Set(second.map(({ source }) => source.id));
  return {
    accepted: a.accepted + b.accepted,
    rejected: [...a.rejected, ...b.rejected],
    atRest: [...a.atRest.filter((id) => !resent.has(id)), ...b.atRest],
    missing: a.missing ?? b.missing,
  };
}

export interface SendOptions extends Pick<Batch, 'delivered'> {
  signal?: AbortSignal;
}

/** Sends parts to the server's ingest route. It splits batches that are too large, and sets aside what is refused. */
export class Client {
  /** A batch longer than this is split before it is sent. A 413 from a proxy lowers the limit. */
  private maxLength = MAX_BODY_BYTES / 2;
  private readonly warnOnce = warnOnce();
  /** These count the events that were sent without their content, and those that were refused. */
  readonly shortfall = { withoutContent: 0, refused: 0 };

  constructor(
    private readonly transport: Transport,
    private readonly describeHost: () => HostReport,
    private readonly refusedSpool?: Spool,
    private readonly now: () => number = Date.now,
  ) {}

  /** Resolves once every part is committed by the server, or is refused and has been set aside. */
  async send(parts: Part[], options: SendOptions = {}): Promise<Receipt> {
    try {
      return await this.sendOrFail(parts, options);
    } catch (error) {
      if (!(error instanceof DeliveryError) || (error.kind !== 'refused' && error.kind !== 'too_large')) throw error;
      // A server refuses a part for its source, so splitting one part helps only with its size.
      const halves = parts.length > 1 || error.kind === 'too_large' ? halve(parts) : undefined;
      return halves ? sendEach(halves, (half) => this.send(half, options)) : this.setAside(parts, error, options);
    }
  }

  /** Resolves once the server has committed every part, in as many batches as that takes. It sets nothing aside. */
  async sendOrFail(parts: Part[], options: SendOptions = {}): Promise<Receipt> {
    const halves = halve(parts);
    const sendHalf = (half: Part[]): Promise<Receipt> => this.sendOrFail(half, options);
    if (halves && (parts.length > MAX_BATCH_PARTS || countEvents(parts) > MAX_BATCH_EVENTS))
      return sendEach(halves, sendHalf);
    const { delivered, signal } = options;
    const batch: Batch = { version: WIRE_VERSION, sentAt: this.now(), host: this.describeHost(), parts, delivered };
    const json = JSON.stringify(batch);
    if (halves && json.length > this.maxLength) return sendEach(halves, sendHalf);

    try {
      return await this.transport(json, signal);
    } catch (error) {
      if (!(error instanceof DeliveryError) || error.kind !== 'too_large') throw error;
      this.maxLength = Math.min(this.maxLength, json.length / 2);
      if (halves) return sendEach(halves, sendHalf);
      if (!parts[0]?.events[0]?.content) throw error;
      return this.sendWithoutContent(parts, options);
    }
  }

  private async sendWithoutContent(parts: Part[], options: SendOptions): Promise<Receipt> {
    const receipt = await this.sendOrFail(parts.map(partWithoutContent), options);
    this.shortfall.withoutContent += countEvents(parts);
    this.warnOnce('An event was refused as too large, so its content was dropped. A proxy must accept 8 MB.');
    return receipt;
  }

  /** Keeps a refused part apart from the spool, so that it does not hold up what follows. */
  private async setAside([part]: Part[], refusal: DeliveryError, options: SendOptions): Promise<Receipt> {
    if (!part || !this.refusedSpool) throw refusal;
    // If even an empty batch is refused, this throws: the fault is then in the set-up, and everything has to wait.
    await this.sendOrFail([], options);
    if (part.events.length > 0 || part.source.ended)
      await this.refusedSpool.write(part).catch(() => Promise.reject(refusal));
    this.shortfall.refused += part.events.length;
    this.warnOnce(
      `${refusal.message} Its events are kept in ${this.refusedSpool.folder}; \`runvigil flush\` tries them again.`,
    );
    return { accepted: 0, rejected: [], atRest: [] };
  }
}
