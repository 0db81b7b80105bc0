import { request } from '@/agent/delivery/request';
import { messageOf, UserError } from '@/agent/errors';
import { announceChoice, type Connection, findConnection } from '@/agent/host/connection';
import { type Env, homeOf } from '@/agent/host/home';
import { withParams } from '@/lib/base/paths';
import type { CostReport } from '@/lib/views/costs/report';
import type { DimensionFilter } from '@/lib/views/filters/params';
import { chooseLocalServer, describeErrorReply } from '../operator';
import { tableOf } from './table';

export interface ReportOptions extends DimensionFilter {
  groupBy: string;
  thenBy?: string;
  from?: string;
  to?: string;
  timeZone?: string;
  format: 'table' | 'csv' | 'json';
}

const MAX_REPLY_LENGTH = 64 * 2 ** 20;

/** On the server's own machine this uses the operator's key, because the local agents' token may not read. */
function connectionOf(env: Env): Connection {
  const home = homeOf(env);
  const local = chooseLocalServer(env);
  if (!local && !env.RUNVIGIL_TOKEN)
    throw new UserError(
      'No server has been started here. Set RUNVIGIL_URL, and RUNVIGIL_TOKEN to a token with the scope "read".',
    );
  const connection = findConnection(home, env);
  announceChoice(home, env);
  return local?.url === connection.url && !env.RUNVIGIL_TOKEN
    ? { ...connection, token: local.operatorKey }
    : connection;
}

/** The server names a bad query parameter, such as `groupBy`, so this puts the matching flag in its place. */
function errorOf(status: number, text: string): UserError {
  if (status === 401 || status === 403)
    return new UserError('The server refused the token. Set RUNVIGIL_TOKEN to one with the scope "read".');
  const flagFor = (field: string): string => `--${field.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)}`;
  return new UserError(describeErrorReply(status, text).replace(/(?<=^|; )\w+(?=: )/g, flagFor));
}

export async function report({ format, ...options }: ReportOptions, env: Env): Promise<void> {
  const connection = connectionOf(env);
  const timeZone = options.timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  const thisMonth = new Date().toLocaleDateString('sv-SE', { timeZone }).replace(/\d\d$/, '01');
  const query = { ...options, timeZone, from: options.from ?? (options.to ? undefined : thisMonth) };
  const path = withParams('/api/v1/costs', { ...query, format: format === 'table' ? undefined : format });
  const { status, text } = await request(connection, { method: 'GET', path, maxLength: MAX_REPLY_LENGTH }).catch(
    (error: unknown) => Promise.reject(new UserError(`Cannot reach ${connection.url}: ${messageOf(error)}.`)),
  );
  if (status !== 200) throw errorOf(status, text);
  process.stdout.write(format === 'table' ? tableOf(JSON.parse(text) as CostReport, query) : text);
}
