import v8 from 'node:v8';

/** Makes V8 favour low memory over speed, which suits an agent that runs for hours beside someone's work. */
export function keepMemorySmall(): void {
  v8.setFlagsFromString('--semi-space-growth-factor=1');
  v8.setFlagsFromString('--optimize-for-size');
  // The optimising compiler takes about 10 MB, and gains little, since parsing and matching are native.
  v8.setFlagsFromString('--no-opt');
}
