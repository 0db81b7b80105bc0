import type { Lifecycle, Rule } from '../rule';
import { budget } from './budget';
import { cacheDrop } from './cache-drop';
import { channelOff } from './channel-off';
import { denied } from './denied';
import { failed } from './failed';
import { hostOffline } from './host-offline';
import { jobFailed } from './job-failed';
import { looping } from './looping';
import { lost } from './lost';
import { missed } from './missed';
import { noOutput } from './no-output';
import { quota } from './quota';
import { rateLimited } from './rate-limited';
import { regressed } from './regressed';
import { retrying } from './retrying';
import { runaway } from './runaway';
import { stuck } from './stuck';
import { unhealthy } from './unhealthy';
import { waiting } from './waiting';

/** The settings page lists the rules in this order. */
const LIST = [
  stuck,
  waiting,
  looping,
  failed,
  lost,
  denied,
  retrying,
  rateLimited,
  quota,
  unhealthy,
  hostOffline,
  missed,
  jobFailed,
  noOutput,
  regressed,
  runaway,
  budget,
  cacheDrop,
  channelOff,
];

export type AnyRule = (typeof LIST)[number];

export type Kind = AnyRule['kind'];

/** The cast is safe because a rule is only ever given its own settings and its own evidence. */
export const RULES = LIST as unknown as Rule<Kind>[];

export const KINDS = LIST.map(({ kind }) => kind) as [Kind, ...Kind[]];

const BY_KIND = new Map<string, Rule<Kind>>(RULES.map((rule) => [rule.kind, rule]));

export const ruleOf = (kind: string): Rule<Kind> => BY_KIND.get(kind) as Rule<Kind>;

export const lifecycleOf = (kind: string): Lifecycle => ruleOf(kind).lifecycle ?? {};
