#!/usr/bin/env node
// The entry of the single file that hosts download.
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
