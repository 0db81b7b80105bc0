import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Receipt } from '@/lib/wire/batch';
import { VERSION } from '@/lib/wire/version';
import { fleetMetrics } from './fleet-metrics';
import { problemMetrics } from './problem-metrics';
import type { Runtime } from './runtime';

export interface Metrics {
  recordRequest(area: string, status: number, seconds: number): void;
  recordBatch(receipt: Receipt): void;
  /** Returns all metrics in Prometheus's text format. */
  render(runtime: Runtime): Promise<string>;
}

export function createMetrics(): Metrics {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  const gauge = (name: string, help: string, labelNames: string[] = []): Gauge =>
    new Gauge({ name: `runvigil_${name}`, help, labelNames, registers });

  gauge('build_info', 'The release that runs.', ['version']).set({ version: VERSION }, 1);
  const batches = gauge('batches_in_progress', 'Batches that this server is receiving or storing.');
  const listeners = gauge('open_streams', 'Live streams and polls for commands that this server holds open.');
  const events = new Counter({
    name: 'runvigil_events_total',
    help: 'Events that this server received, repeats included.',
    labelNames: ['outcome'],
    registers,
  });
  const requests = new Histogram({
    name: 'runvigil_http_request_duration_seconds',
    help: 'The time to answer a request.',
    labelNames: ['area', 'status'],
    registers,
  });

  return {
    recordRequest: (area, status, seconds) => requests.observe({ area, status }, seconds),
    recordBatch({ accepted, rejected }) {
      events.inc({ outcome: 'accepted' }, accepted);
      events.inc({ outcome: 'rejected' }, rejected.length);
    },
    async render(runtime) {
      const { db, now, admission, bus } = runtime;
      batches.set(admission.load);
      listeners.set(bus.connectionCount);
      return [await registry.metrics(), await fleetMetrics(db, now()), await problemMetrics(runtime)].join('\n');
    },
  };
}
