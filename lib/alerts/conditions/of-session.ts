import { compoundKey } from '@/lib/base/collections';
import { isSameData } from '@/lib/base/json';
import { currentWork } from '@/lib/sessions/fold/state';
import { isUnattended } from '@/lib/sessions/status/derive';
import type { Condition, SessionCondition } from '../condition';
import { configOf, type RuleConfigs } from '../config';
import type { SessionInput } from '../rule';
import { lifecycleOf, RULES, ruleOf } from '../rules';

/** Two conditions with the same key are the same one, so the later keeps the time at which the earlier was raised. */
function keyOf({ kind, cause, eventKey }: Condition, hasEnd: boolean): string {
  return lifecycleOf(kind).spansEvents
    ? compoundKey(kind, cause)
    : compoundKey(kind, cause, eventKey ?? '', String(hasEnd));
}

/** An upgrade may group the same evidence differently, and that must not look as if its open alert had recovered. */
function withEarlierCause(condition: Condition, before: SessionCondition[]): Condition {
  const { kind, eventKey, evidence } = condition;
  const earlier = before.find(
    (old) => old.kind === kind && old.eventKey === eventKey && isSameData(old.evidence, evidence),
  );
  return earlier ? { ...condition, cause: earlier.cause, isByProject: earlier.isByProject } : condition;
}

/** Runs each rule's `checkSession`. Most rules ignore a session with a person at the keyboard. */
export function conditionsOf(
  session: Omit<SessionInput, 'configOf'> & { isCorrection?: boolean },
  configs: RuleConfigs,
  before: SessionCondition[],
): SessionCondition[] {
  const { state, now } = session;
  // A condition that a correction finds is stored as long expired, so that a later review does not raise it either.
  const foundAt = session.isCorrection ? 0 : now;
  const input: SessionInput = { configOf: (rule) => configOf(configs, rule), ...session };
  const rules = RULES.filter(
    (rule) =>
      (rule.checksInteractive || isUnattended(state)) && (rule.checksAfterHistory || !currentWork(state).isHistory),
  );
  const known = new Map(before.map((condition) => [keyOf(condition, condition.until != null), condition]));

  const conditions = rules.flatMap((rule) =>
    (rule.checkSession?.(input, configOf(configs, rule)) ?? []).map(({ lastsMs, ...found }): SessionCondition => {
      const condition = withEarlierCause({ kind: rule.kind, ...found }, before);
      const raisedAt = known.get(keyOf(condition, lastsMs !== undefined))?.raisedAt ?? foundAt;
      return { ...condition, raisedAt, until: lastsMs === undefined ? found.until : raisedAt + lastsMs };
    }),
  );
  return conditions.filter(
    ({ kind, evidence }) => !conditions.some((other) => ruleOf(kind).isCoveredBy?.(evidence, other)),
  );
}
