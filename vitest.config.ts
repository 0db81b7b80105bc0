import { defineConfig } from 'vitest/config';

// The limits only catch a hang. Speed is measured by the benchmarks.
const LIMITS = { testTimeout: 120_000, hookTimeout: 120_000, expect: { poll: { timeout: 30_000, interval: 100 } } };
const COMMON = { ...LIMITS, setupFiles: 'test/support/each-file.ts' };
const SLOW = { ...COMMON, testTimeout: 600_000, hookTimeout: 600_000 };
const resolve = { alias: { '@': import.meta.dirname } };

export default defineConfig({
  test: {
    projects: [
      {
        resolve,
        test: {
          ...COMMON,
          name: 'main',
          include: ['test/**/*.test.ts'],
          exclude: ['test/package/**', 'test/real-cli/**', 'test/ccusage/**'],
          globalSetup: 'test/support/global-setup.ts',
        },
      },
      { resolve, test: { ...SLOW, name: 'package', include: ['test/package/*.test.ts'] } },
      {
        resolve,
        test: {
          ...SLOW,
          name: 'real-cli',
          include: ['test/real-cli/*.test.ts'],
          globalSetup: 'test/support/global-setup.ts',
        },
      },
      { resolve, test: { ...SLOW, name: 'ccusage', include: ['test/ccusage/*.test.ts'] } },
    ],
    // Each run prints its seed. Setting the variable to that number repeats the run's order.
    sequence: { shuffle: true, seed: Number(process.env.RUNVIGIL_TEST_SEED ?? Date.now()) },
    isolate: false,
    // Many tests wait for a server's loops, so two cores keep up with three workers.
    minWorkers: 3,
    maxWorkers: 3,
  },
});
