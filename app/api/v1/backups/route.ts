import { route } from '@/lib/http/route';
import { takeBackup } from '@/lib/server/backup';

const HEADERS = { 'content-type': 'application/gzip', 'cache-control': 'no-store' };

export const POST = route(
  { right: 'operate', summary: 'Take a backup', response: 'application/gzip', audit: 'backup.create' },
  async ({ runtime }) => new Response(await takeBackup(runtime), { headers: HEADERS }),
);
