import { execSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import {
  askingPluginVariables,
  isLeftToAnotherHook,
  patternVariables,
  pluginHookCommand,
  withRunPatterns,
} from '@/agent/control/hook-variables';
import { scratch } from '../../support/scope';

test('a hook gets the patterns of every run that it is inside', () => {
  const env = patternVariables(patternVariables({}, ['ACME-\\d+']), ['a,"b"']);
  expect(withRunPatterns(env, ['own', 'a,"b"'])).toEqual(['ACME-\\d+', 'a,"b"', 'own']);
});

test('only the hook of a run’s own plugin asks, for as long as the plugin is there', () => {
  const folder = fs.mkdtempSync(`${scratch()}/it's a plugin`);
  const env = askingPluginVariables(folder);
  const command = pluginHookCommand(folder, [process.execPath, '-p', 'JSON.stringify(process.env)']);
  const inPlugin = JSON.parse(execSync(command, { env, encoding: 'utf8' }));
  expect([env, inPlugin, {}].map(isLeftToAnotherHook)).toEqual([true, false, false]);
  fs.rmdirSync(folder);
  expect(isLeftToAnotherHook(env)).toBe(false);
});
