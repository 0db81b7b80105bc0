import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { chromium, type Page } from 'playwright-core';
import postgres, { type Sql } from 'postgres';
import { findPostgres, freePort, type Postgres, startPostgres } from '@/scripts/postgres.js';
import { Program } from './program';
import { Server } from './server';

/** Starts the folders, processes and databases of one benchmark, and removes them all when it ends. */
export class Harness {
  private readonly cleanUps: (() => unknown)[] = [];

  /** `checkout` is the folder whose build is measured. */
  constructor(private readonly checkout: string) {}

  defer(cleanUp: () => unknown): void {
    this.cleanUps.push(cleanUp);
  }

  async cleanUp(): Promise<void> {
    for (const cleanUp of this.cleanUps.splice(0).reverse()) await cleanUp();
  }

  folder(): string {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'runvigil-bench-'));
    this.defer(() => fs.rmSync(folder, { recursive: true }));
    return folder;
  }

  start(command: string[], variables: Record<string, string> = {}): Program {
    const program = new Program(command, { HOME: variables.HOME ?? this.folder(), ...variables });
    this.defer(() => program.kill());
    return program;
  }

  runvigil(args: string[], variables: Record<string, string>): Program {
    return this.start([process.execPath, path.resolve(this.checkout, 'dist/runvigil.js'), ...args], variables);
  }

  /** Starts a Postgres with its default settings. */
  async postgres(): Promise<Postgres & { sql: Sql }> {
    const binaries = findPostgres();
    if (!binaries) throw new Error('The benchmarks need Postgres, and no initdb was found.');
    const database = await startPostgres(binaries, { fsync: true });
    const sql = postgres(database.url, { onnotice: false });
    this.defer(() => sql.end({ timeout: 1 }).finally(database.stop));
    return { ...database, sql };
  }

  /** Starts a server. With no `database`, it uses an embedded one. */
  async server(database?: Postgres): Promise<Server> {
    const [port, HOME] = [await freePort(), this.folder()];
    const server = new Server(port, (variables) =>
      this.runvigil(['serve', '--port', String(port)], { HOME, DATABASE_URL: database?.url ?? '', ...variables }),
    );
    await server.start();
    return server;
  }

  /** Opens a browser page that is signed in and shows the overview. */
  async page(server: Server): Promise<Page> {
    const browser = await chromium.launch({ executablePath: process.env.CHROMIUM_PATH ?? '/usr/bin/chromium' });
    this.defer(() => browser.close());
    const page = await browser.newPage({ baseURL: server.url });
    await page.goto(await server.signInLink());
    return page;
  }
}
