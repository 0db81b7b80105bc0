import { setUp } from './set-up.js';

await setUp({ web: true });
