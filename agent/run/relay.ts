import type { Readable, Writable } from 'node:stream';

/** After the command's exit, a process that it left behind may hold its output open for good. */
const LINGER_MS = 1000;

export interface Relay {
  /** The input ended, or the output was closed. */
  done: Promise<void>;
  /** Ends the relay as soon as the input is quiet for a moment. */
  finishSoon(): void;
}

/**
 * Copies `input` to `output` at the pace of its reader. `onChunk` sees each chunk after it has been passed on.
 * `rewrite` changes what is passed on.
 */
export function relay(
  input: Readable,
  output: Writable,
  onChunk: (chunk: Buffer) => void,
  rewrite?: (chunk: Buffer) => string,
): Relay {
  let quiet: NodeJS.Timeout | undefined;
  // Closing our end gives the writer the broken pipe that it would have met without us.
  output.on('error', () => input.destroy());
  output.on('drain', () => {
    quiet?.refresh();
    input.resume();
  });
  input.on('error', () => undefined);
  input.on('data', (chunk: Buffer) => {
    const passed = rewrite ? rewrite(chunk) : chunk;
    if (passed.length > 0 && !output.write(passed)) input.pause();
    onChunk(chunk);
    quiet?.refresh();
  });

  const done = new Promise<void>((resolve) => input.once('end', resolve).once('close', resolve)).finally(() =>
    clearTimeout(quiet),
  );
  return {
    done,
    finishSoon() {
      if (input.destroyed || input.readableEnded) return;
      quiet = setTimeout(() => (input.isPaused() ? quiet?.refresh() : input.destroy()), LINGER_MS);
    },
  };
}

/** Waits until all that was written has left the process. */
export function flushed(output: Writable): Promise<void> {
  return new Promise((resolve) =>
    output.writableLength === 0 || output.destroyed ? resolve() : output.write('', () => resolve()),
  );
}
