/** Long work on the CPU. It yields wherever it may be paused. */
export type Sliced<Result> = Generator<void, Result>;

/** A loop over events yields once in this many. */
export const YIELD_EVERY = 256;

const SLICE_MS = 10;

/** Does the work, and awaits `pause` between slices so that other requests are served meanwhile. */
export async function inSlices<Result>(work: Sliced<Result>, pause: () => PromiseLike<unknown>): Promise<Result> {
  let began = performance.now();
  for (let step = work.next(); ; step = work.next()) {
    if (step.done) return step.value;
    if (performance.now() - began < SLICE_MS) continue;
    await pause();
    began = performance.now();
  }
}
