import fs from 'node:fs';
import { inject } from 'vitest';
import { makeScratch } from './paths';

/** What the global set-up found on this machine. */
export const found = inject('found') ?? { tools: [] };

const cleanUps = [];

// A clean-up that fails must not skip the rest, or processes would be left running.
export async function cleanUpAll() {
  if (cleanUps.length === 0) return;
  try {
    await cleanUps.pop()();
  } finally {
    await cleanUpAll();
  }
}

/** Runs when the test file is done, last in first out. */
export const later = (cleanUp) => cleanUps.push(cleanUp);

export function scratch() {
  const folder = makeScratch();
  later(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}
