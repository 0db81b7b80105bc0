#!/usr/bin/env node
// This is the entry point of the single-file agent that hosts download.
import { UserError } from './errors';
import { agentProgram, runProgram } from './program';

const program = agentProgram();

for (const name of ['serve', 'demo', 'link', 'user', 'backup', 'restore', 'report']) {
  program
    .command(name, { hidden: true })
    .helpOption(false)
    .allowUnknownOption()
    .allowExcessArguments()
    .action(() => Promise.reject(new UserError(`This is the agent alone. "${name}" needs the whole package.`)));
}

void runProgram(program);
