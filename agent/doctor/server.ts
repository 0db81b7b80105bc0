// These are the checks of `runvigil doctor` that call the server: its address, the token and the clock.
import { formatDuration } from '@/lib/base/format';
import { fields, parseJson } from '@/lib/stream/raw';
import { isLoopback } from '@/lib/wire/address';
import type { HostReport } from '@/lib/wire/batch';
import { Client, httpTransport } from '../delivery/client';
import { errorMessageIn } from '../delivery/failure';
import { type Reply, request } from '../delivery/request';
import { codeOf, messageOf } from '../errors';
import type { Connection } from '../host/connection';
import type { Diagnosis } from './diagnosis';

const TIMEOUT_MS = 10_000;
const MAX_SKEW_MS = 60_000;

function fixFor(error: unknown): string {
  const code = codeOf(error) ?? '';
  if (/ALTNAME/.test(code)) return 'Use the host name that the server’s certificate is for.';
  if (/CERT|SIGNATURE/.test(code))
    return 'Trust its authority with `runvigil login --ca-file FILE`, or renew the certificate.';
  if (code === 'EPROTO') return 'The server does not speak TLS at this address: try http://.';
  if (/ENOTFOUND|EAI_AGAIN/.test(code)) return 'Check the host name, and set HTTPS_PROXY if this host needs a proxy.';
  return 'Check that the server is running, and that it was started with --host if it is on another machine.';
}

export function checkClock(reply: Reply, now: number): Diagnosis {
  const skew = now - Date.parse(reply.headers.date ?? '');
  if (Number.isNaN(skew)) return { subject: 'clock', state: 'note', found: 'The server did not give its time.' };
  if (Math.abs(skew) <= MAX_SKEW_MS) return { subject: 'clock', state: 'ok', found: 'It agrees with the server’s.' };
  return {
    subject: 'clock',
    state: 'fault',
    found: `It is ${formatDuration(Math.abs(skew))} ${skew > 0 ? 'ahead of' : 'behind'} the server’s, so times and days of spend will be off.`,
    fix: 'Turn on time synchronisation, such as `timedatectl set-ntp true`.',
  };
}

async function checkToken(connection: Connection, host: HostReport): Promise<Diagnosis> {
  try {
    await new Client(
      httpTransport(() => connection),
      () => host,
    ).send([], { signal: AbortSignal.timeout(TIMEOUT_MS) });
    return {
      subject: 'token',
      state: 'ok',
      found: `It is accepted. This host reports the name ${host.name}, and its id is ${host.id}.`,
    };
  } catch (error) {
    return {
      subject: 'token',
      state: 'fault',
      found: messageOf(error),
      fix: 'Paste a new command from the Hosts page, or correct RUNVIGIL_TOKEN.',
    };
  }
}

function checkEncryption(url: string): Diagnosis {
  const isExposed = url.startsWith('http:') && !isLoopback(new URL(url).hostname);
  return isExposed
    ? {
        subject: 'address',
        state: 'note',
        found: `${url} answers, without encryption.`,
        fix: 'Put the server behind a proxy with TLS.',
      }
    : { subject: 'address', state: 'ok', found: `${url} answers.` };
}

export async function checkServer(connection: Connection, host: HostReport): Promise<Diagnosis[]> {
  const { url } = connection;
  try {
    const reply = await request(connection, {
      method: 'GET',
      path: '/api/health',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (fields(parseJson(reply.text)).status === 'ready')
      return [checkEncryption(url), await checkToken(connection, host), checkClock(reply, Date.now())];
    const serverMessage = errorMessageIn(reply.text);
    if (reply.status === 503 && serverMessage)
      return [
        {
          subject: 'address',
          state: 'fault',
          found: `${url} is not ready: ${serverMessage}`,
          fix: 'Look in the server’s log.',
        },
      ];
    const fix = reply.headers.location
      ? `It redirects to ${reply.headers.location}: use that address.`
      : 'Check the address, and the server’s log.';
    return [
      {
        subject: 'address',
        state: 'fault',
        found: `${url} is not a ready Runvigil server (HTTP ${reply.status}).`,
        fix,
      },
    ];
  } catch (error) {
    return [
      { subject: 'address', state: 'fault', found: `Cannot reach ${url}: ${messageOf(error)}.`, fix: fixFor(error) },
    ];
  }
}
