import { execFileSync } from 'node:child_process';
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
