#!/usr/bin/env node
// Built as CommonJS, which Node starts sooner than a module. The commands that sit beside every run come from the
// single-file agent, which is so too. Both files are made by the build.
const isAgents = ['run', 'pipe', 'watch', 'import'].includes(process.argv[2] ?? '');

if (isAgents) require(`${__dirname}/runvigil-agent.cjs`);
else void import(require('node:url').pathToFileURL(`${__dirname}/main.mjs`).href);
