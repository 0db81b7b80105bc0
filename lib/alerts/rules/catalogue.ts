// Every rule, with its thresholds and their defaults. The API's checks and the settings page are made from this.
export const SEVERITIES = ['info', 'warning', 'critical'] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Threshold {
  label: string;
  unit: string;
  default: number;
  min: number;
  max: number;
}

const seconds = (label: string, value: number, min = 1): Threshold => ({
  label,
  unit: 's',
  default: value,
  min,
  max: 7 * 86_400,
});

const dollars = (label: string, value: number): Threshold => ({
  label,
  unit: '$',
  default: value,
  min: 0.001,
  max: 1e6,
});

const closeAfterSeconds = seconds('Close after no recurrence for', 3600);

export const RULES = {
  stuck: {
    label: 'Stuck',
    firesWhen: 'A deadline passed with no progress. The thresholds also decide the status.',
    severity: 'critical',
    thresholds: {
      // The CLI retries a silent response by itself at five minutes.
      modelSilenceSeconds: seconds('Silence of the model, or at the start', 360),
      subagentSilenceSeconds: seconds('Silence of a subagent', 600),
      bashTimeoutSeconds: seconds('Timeout of a Bash call that names none', 120),
      graceSeconds: seconds('Grace on top of a call’s timeout', 60, 0),
      mcpCallSeconds: seconds('An MCP call', 300),
      otherCallSeconds: seconds('Any other call', 600),
    },
  },
  looping: {
    label: 'Looping',
    firesWhen: 'The same call, with the same input, fails again and again.',
    severity: 'warning',
    thresholds: { calls: { label: 'Failures in a row', unit: 'calls', default: 5, min: 2, max: 1000 } },
  },
  failed: {
    label: 'Failed',
    firesWhen: 'An unattended run or turn ends in an error.',
    severity: 'warning',
    thresholds: { closeAfterSeconds },
  },
  lost: {
    label: 'Lost',
    firesWhen: 'A run ends with no result.',
    severity: 'warning',
    thresholds: { closeAfterSeconds },
  },
  denied: {
    label: 'Denied',
    firesWhen: 'A turn ends green although a permission was denied, and not by a hook.',
    severity: 'warning',
    thresholds: { closeAfterSeconds },
  },
  retrying: {
    label: 'Retrying',
    firesWhen: 'The API is retried without success; at once for authentication and billing.',
    severity: 'warning',
    thresholds: { afterSeconds: seconds('Retries without a break for', 60, 0) },
  },
  rate_limited: {
    label: 'Rate limited',
    firesWhen: 'A usage limit refuses a request. It resolves at the reset.',
    severity: 'critical',
    thresholds: {},
  },
  quota: {
    label: 'Quota',
    firesWhen: 'A usage window is nearly used up.',
    severity: 'warning',
    thresholds: { percent: { label: 'Share of the window', unit: '%', default: 90, min: 1, max: 100 } },
  },
  unhealthy: {
    label: 'Unhealthy',
    firesWhen: 'An MCP server or plugin failed, the policy is broken, or something usual is gone.',
    severity: 'warning',
    thresholds: {},
  },
  host_offline: {
    label: 'Host offline',
    firesWhen: 'A host falls silent that has open unattended runs, or is marked as always on.',
    severity: 'critical',
    thresholds: { afterSeconds: seconds('Silence for', 120, 45) },
  },
  runaway: {
    label: 'Runaway',
    firesWhen: 'A session that is still running has spent too much, or is spending too fast.',
    severity: 'critical',
    thresholds: {
      sessionUsd: dollars('Its whole spend', 50),
      usdPerHour: dollars('Its spend in an hour, at its pace', 60),
    },
  },
  budget: {
    label: 'Budget',
    firesWhen: 'A project’s budget is nearly used, is used up, or will be by the month’s end.',
    severity: 'warning',
    thresholds: { percent: { label: 'Nearly used at', unit: '%', default: 80, min: 1, max: 100 } },
  },
  cache_drop: {
    label: 'Cache drop',
    firesWhen: 'A project’s cache hit rate is well below that of its last two weeks.',
    severity: 'warning',
    thresholds: { points: { label: 'Below the usual by', unit: 'points', default: 20, min: 1, max: 100 } },
  },
} satisfies Record<
  string,
  { label: string; firesWhen: string; severity: Severity; thresholds: Record<string, Threshold> }
>;

export type Kind = keyof typeof RULES;

export const KINDS = Object.keys(RULES) as [Kind, ...Kind[]];

export type Rule<K extends Kind = Kind> = { enabled: boolean; severity: Severity } & Record<
  keyof (typeof RULES)[K]['thresholds'],
  number
>;

export const thresholdsOf = (kind: Kind): [string, Threshold][] => Object.entries(RULES[kind].thresholds);

export const rankOf = (severity: string): number => SEVERITIES.indexOf(severity as Severity);
