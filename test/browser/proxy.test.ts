import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { freePort } from '@/scripts/postgres.js';
import { openPage, textOf } from '../support/browser';
import { findProgram, ROOT } from '../support/paths';
import { invite } from '../support/people';
import { start, startServer } from '../support/processes';
import { halves, replay } from '../support/recordings';
import { found, scratch } from '../support/scope';
import { makeCertificate } from '../support/tls';

/** With the configuration that we ship, in which only the ports and the certificate are changed. */
async function startNginx(port, upstream, { certificate, key }) {
  const site = fs
    .readFileSync(path.join(ROOT, 'deploy/nginx.conf'), 'utf8')
    .replace('127.0.0.1:3000', new URL(upstream).host)
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replace(/\S+certificate\.pem/, certificate)
    .replace(/\S+key\.pem/, key);
  const folder = scratch();
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi']
    .map((kind) => `${kind}_temp_path ${kind};`)
    .join(' ');
  fs.writeFileSync(
    path.join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid pid; events {} http { access_log access; ${temporary}\n${site} }`,
  );
  start(findProgram('nginx'), ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr']);
  await expect.poll(() => fs.existsSync(path.join(folder, 'pid'))).toBe(true);
  return { accessLog: () => fs.readFileSync(path.join(folder, 'access'), 'utf8') };
}

describe.skipIf(!found.chromium || !['nginx', 'openssl'].every((tool) => found.tools.includes(tool)))(
  'behind nginx with TLS',
  () => {
    test('an admin signs in with a secure cookie, and stops a run that appears live', async () => {
      const [port, tls] = [await freePort(), makeCertificate()];
      const url = `https://127.0.0.1:${port}`;
      const server = await startServer({ env: { RUNVIGIL_PUBLIC_URL: url, RUNVIGIL_PROXIES: '1' } });
      const nginx = await startNginx(port, server.url, tls);

      const page = await openPage(server.link, { ignoreHTTPSErrors: true });
      await expect.poll(textOf(page.getByRole('banner'))).toContain('Live');
      expect(await page.context().cookies()).toMatchObject([{ secure: true, httpOnly: true }]);

      const agent = server.host({ RUNVIGIL_URL: url, NODE_EXTRA_CA_CERTS: tls.certificate })(
        'run',
        '--allow-control',
        '--project',
        'proxied',
        '--',
        'cat',
      );
      const { stream, id } = replay('2.1.358/tools');
      agent.write(halves(stream)[0]);
      await server.becomes(id, 'running');
      await page
        .getByRole('region', { name: 'Live sessions' })
        .getByRole('link', { name: /proxied/ })
        .click();
      await page.getByRole('button', { name: 'Stop…' }).click();
      await page.getByRole('button', { name: 'Stop the run' }).click();
      await expect.poll(textOf(page.getByTestId('session-status'))).toMatch(/^Interrupted/);
      const invitation = await invite(server, 'colleague@example.com', 'admin');
      await page.goto(invitation.url, { waitUntil: 'networkidle' });
      expect(nginx.accessLog()).not.toContain(invitation.url.split('/').pop());
      expect(nginx.accessLog()).toContain('/api/v1/ingest');
      expect(nginx.accessLog()).not.toContain(server.link.split('/').pop());
    });
  },
);
