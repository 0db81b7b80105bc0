import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';

export const CLI = path.resolve('dist/runvigil.js');

const only = (variables: Record<string, string>): NodeJS.ProcessEnv => ({
  NODE_ENV: 'production',
  PATH: process.env.PATH,
  ...variables,
});

export interface Timing {
  firstOutputMs: number;
  exitMs: number;
  stdout: string;
}

export async function timed([program = '', ...args]: string[], home: string): Promise<Timing> {
  const began = performance.now();
  const child = spawn(program, args, { env: only({ HOME: home }), stdio: ['ignore', 'pipe', 'ignore'] });
  let firstOutputMs: number | undefined;
  let stdout = '';
  child.stdout.on('data', (chunk) => {
    firstOutputMs ??= performance.now() - began;
    stdout += chunk;
  });
  const [code] = await once(child, 'close');
  if (code !== 0) throw new Error(`${args.join(' ')} exited with ${code}`);
  return { firstOutputMs: firstOutputMs ?? Number.NaN, exitMs: performance.now() - began, stdout };
}

/** Agents with the same home find it by themselves. */
export async function withServer<Result>(
  home: string,
  databaseUrl: string,
  work: (signInLink: string) => Promise<Result>,
): Promise<Result> {
  const env = only({ HOME: home, DATABASE_URL: databaseUrl });
  const server = spawn(process.execPath, [CLI, 'serve', '--port', '0'], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(server, 'exit');
  try {
    const [printed] = await Promise.race([once(server.stdout, 'data'), exited]);
    return await work(/http\S+\/sign-in\/\S+/.exec(String(printed))?.[0] ?? '');
  } finally {
    server.kill();
    await exited;
  }
}
