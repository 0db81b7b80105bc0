// `npm start`, `npm run demo` and `npm run dev`: sets up, then becomes `runvigil` with the same arguments.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from './freshness.js';
import { setUp } from './set-up.js';

await setUp({ web: !process.argv.includes('--dev') });

// A signal sent to npm can end the shell between it and us and go no further, which would leave the port taken.
const parent = process.ppid;
setInterval(() => process.ppid !== parent && process.kill(process.pid, 'SIGTERM'), 500).unref();

// In this process rather than a child, so that a signal reaches the server itself.
process.argv[1] = path.join(ROOT, 'dist/runvigil.js');
await import(pathToFileURL(process.argv[1]).href);
