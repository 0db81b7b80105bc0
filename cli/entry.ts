#!/usr/bin/env node
// This is built as CommonJS, which Node starts faster than an ES module. The commands that must start quickly are
// loaded from the single-file agent, which is CommonJS too. The build makes both of the files below.
const isAgentCommand = ['run', 'pipe', 'watch', 'import', 'hook', 'statusline'].includes(process.argv[2] ?? '');

if (isAgentCommand) require(`${__dirname}/runvigil-agent.cjs`);
else void import(require('node:url').pathToFileURL(`${__dirname}/main.mjs`).href);
