import { randomUUID } from 'node:crypto';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { until } from './figures';
import type { Program } from './program';

type Headers = Record<string, string>;

/** Runs `runvigil serve`, and calls it with a client that uses little CPU. */
export class Server {
  readonly url: string;
  program!: Program;
  /** An agent needs these variables to reach the server. */
  agentVariables!: { RUNVIGIL_URL: string; RUNVIGIL_TOKEN: string };
  private readonly adminToken = randomUUID();

  constructor(
    port: number,
    private readonly launch: (variables: Record<string, string>) => Program,
  ) {
    this.url = `http://127.0.0.1:${port}`;
  }

  /** Starts or restarts the server. Like a service manager, it retries while the database is down. */
  async start(): Promise<void> {
    const launch = (): Program =>
      this.launch({ RUNVIGIL_ADMIN_TOKEN: this.adminToken, RUNVIGIL_ALLOW_PRIVATE_WEBHOOKS: '1' });
    this.program = launch();
    await until(
      'the server runs',
      async () => {
        if (this.program.child.exitCode !== null) this.program = launch();
        return this.program.stdout.includes('is running');
      },
      60_000,
    );
    this.agentVariables ??= { RUNVIGIL_URL: this.url, RUNVIGIL_TOKEN: await this.token('ingest') };
  }

  open(route: string, headers?: Headers, method = 'GET', body?: Buffer | string): Promise<http.IncomingMessage> {
    return new Promise((resolve, reject) => {
      const options = { method, headers: headers ?? { authorization: `Bearer ${this.adminToken}` } };
      http.request(`${this.url}/api/v1${route}`, options, resolve).on('error', reject).end(body);
    });
  }

  async fetch(...request: Parameters<Server['open']>): Promise<string> {
    const reply = await this.open(...request);
    const body = await text(reply);
    if ((reply.statusCode ?? 0) >= 300) throw new Error(`${request[0]} answered ${reply.statusCode}: ${body}`);
    return body;
  }

  async api<Answer>(route: string, method?: string, body?: object): Promise<Answer> {
    return JSON.parse(await this.fetch(route, undefined, method, body && JSON.stringify(body))) as Answer;
  }

  async token(scope: 'ingest' | 'read'): Promise<string> {
    return (await this.api<{ token: string }>('/tokens', 'POST', { name: 'Benchmark', scope })).token;
  }

  async signInLink(): Promise<string> {
    return (await this.api<{ url: string }>('/sign-in-links', 'POST')).url;
  }

  /** Signs in, and returns the headers that a signed-in browser would send. */
  async signIn(): Promise<Headers> {
    const { headers } = await fetch(await this.signInLink(), { redirect: 'manual' });
    return {
      cookie: headers
        .getSetCookie()
        .map((cookie) => cookie.split(';')[0])
        .join('; '),
    };
  }

  /** `batch` is gzipped, as an agent sends it. */
  ingest(batch: Buffer): Promise<string> {
    return this.fetch(
      '/ingest',
      { authorization: `Bearer ${this.agentVariables.RUNVIGIL_TOKEN}`, 'content-encoding': 'gzip' },
      'POST',
      batch,
    );
  }
}
