import v8 from 'node:v8';

/** Makes V8 favour low memory over speed, which suits a watcher that runs for days on someone's machine. */
export function keepMemorySmall(): void {
  v8.setFlagsFromString('--semi-space-growth-factor=1');
  v8.setFlagsFromString('--optimize-for-size');
}
