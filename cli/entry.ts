#!/usr/bin/env node
// The commands that sit beside every run come from the single-file agent, which loads sooner than modules do.
import { createRequire } from 'node:module';

if (['run', 'pipe', 'watch', 'import'].includes(process.argv[2] ?? ''))
  createRequire(import.meta.url)('./runvigil-agent.cjs');
else await import('./main');
