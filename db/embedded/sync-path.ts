import fs from 'node:fs';

export function syncPath(target: string): void {
  // Windows cannot sync a folder, or a file that is open only for reading.
  if (process.platform === 'win32') return;
  const descriptor = fs.openSync(target, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
