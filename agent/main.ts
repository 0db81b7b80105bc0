#!/usr/bin/env node
// The entry of the single file that hosts download.
import { agentProgram, runProgram } from './program';

void runProgram(agentProgram());
