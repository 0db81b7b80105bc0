import v8 from 'node:v8';

/** V8 trades memory for speed by default. Beside someone's work, for days, the other way round is right. */
export function keepMemorySmall(): void {
  v8.setFlagsFromString('--semi-space-growth-factor=1');
  v8.setFlagsFromString('--optimize-for-size');
}
