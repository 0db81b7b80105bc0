import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { scratch } from './scope';

/** The files of a self-signed certificate for 127.0.0.1. */
export function makeCertificate() {
  const cwd = scratch();
  const request =
    'req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key -out cert';
  execFileSync('openssl', request.split(' '), { cwd, stdio: 'pipe' });
  return { certificate: path.join(cwd, 'cert'), key: path.join(cwd, 'key') };
}

/** The PEM text of a new CA, and of a server's certificate that it has signed, with that certificate's key. */
export function makePrivateCertificate(name = 'IP:127.0.0.1') {
  const cwd = scratch();
  for (const request of [
    '-subj /CN=ca -keyout ca-key -out ca',
    `-subj /CN=server -CA ca -CAkey ca-key -addext subjectAltName=${name} -addext basicConstraints=CA:false -keyout key -out cert`,
  ]) {
    const command = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 ${request}`;
    execFileSync('openssl', command.split(' '), { cwd, stdio: 'pipe' });
  }
  return Object.fromEntries(['ca', 'cert', 'key'].map((file) => [file, fs.readFileSync(path.join(cwd, file), 'utf8')]));
}
