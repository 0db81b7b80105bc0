// `npm start`, `npm run demo` and `npm run dev` run this. It builds what is stale, then runs `runvigil` with the same
// arguments.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from './freshness.js';
import { setUp } from './set-up.js';

await setUp({ web: !process.argv.includes('--dev') });

// This stops when its parent dies. A signal sent to npm may end only the shell in between, which would leave the port
// in use.
const parent = process.ppid;
setInterval(() => process.ppid !== parent && process.kill(process.pid, 'SIGTERM'), 500).unref();

// The command runs in this process and not in a child, so that signals reach the server itself.
process.argv[1] = path.join(ROOT, 'dist/runvigil.js');
await import(pathToFileURL(process.argv[1]).href);
