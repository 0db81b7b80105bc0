import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { Client, httpTransport } from '../delivery/client';
import { UserError } from '../errors';
import { findConnection, loginFile, normaliseUrl, saveLogin } from '../host/connection';
import { type Env, homeOf, userHomeOf } from '../host/home';
import { identifyHost } from '../host/identity';
import { ownCommand, ownScript } from '../host/self';

export interface LoginOptions {
  token?: string;
  caFile?: string;
  install?: boolean;
}

async function tokenFromInput(): Promise<string | undefined> {
  if (process.stdin.isTTY) process.stderr.write('Token: ');
  for await (const line of createInterface({ input: process.stdin })) return line;
  return undefined;
}

function readCaFile(file: string): string {
  const pem = fs.readFileSync(file, 'utf8');
  if (!pem.includes('BEGIN CERTIFICATE')) throw new UserError(`${file} holds no PEM certificate.`);
  return pem;
}

function storedCa(home: string, url: string): string | undefined {
  try {
    return findConnection(home, { RUNVIGIL_URL: url }).ca;
  } catch {
    // This is the first login, or it replaces a damaged one.
    return undefined;
  }
}

/**
 * Copies this script into the agent's home, links it from `~/.local/bin` and returns the copy's path. An existing
 * `runvigil` in that folder is left alone.
 */
function install(home: string, env: Env): string {
  if (!ownScript().endsWith('.cjs')) throw new UserError('--install is for the single-file agent from the Hosts page.');
  const script = path.join(home, 'runvigil.cjs');
  // The copy is renamed into place, because a service may be running the old file.
  fs.copyFileSync(ownScript(), `${script}.new`);
  fs.chmodSync(`${script}.new`, 0o755);
  fs.renameSync(`${script}.new`, script);

  const link = path.join(userHomeOf(env), '.local/bin/runvigil');
  fs.mkdirSync(path.dirname(link), { recursive: true });
  if (!fs.lstatSync(link, { throwIfNoEntry: false })) fs.symlinkSync(script, link);
  return fs.realpathSync(script);
}

export async function login(givenUrl: string | undefined, options: LoginOptions, env: Env): Promise<void> {
  const address = givenUrl ?? env.RUNVIGIL_URL;
  if (!address) throw new UserError('Give the server’s address: runvigil login https://runvigil.example.com');
  const url = normaliseUrl(address, 'The server’s address');
  const token = (options.token || env.RUNVIGIL_TOKEN || (await tokenFromInput()))?.trim();
  if (!token) throw new UserError('Give a token, in RUNVIGIL_TOKEN or on standard input. The Hosts page makes one.');
  // The certificate is stored, so that a service trusts it too without the variable.
  const caFile = options.caFile ?? env.NODE_EXTRA_CA_CERTS;
  const home = homeOf(env);
  const connection = { url, token, ca: caFile ? readCaFile(caFile) : storedCa(home, url) };

  const { host } = identifyHost(home, env);
  // An empty batch checks the token before it is stored, and puts the host on the Hosts page.
  await new Client(
    httpTransport(() => connection),
    () => ({ ...host, isLoggingIn: true }),
  ).send([]);
  await saveLogin(home, connection);

  const runvigil = ownCommand(env, options.install ? install(home, env) : ownScript());
  console.log(`${host.name} now reports to ${url}. The token is in ${loginFile(home)}.

Show a run:
  ${runvigil} run -- claude -p "Say hello"
Follow this user’s interactive sessions, past and future, without their text:
  ${runvigil} service`);
}
