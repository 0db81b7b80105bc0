import type { RuleInfo } from '@/lib/alerts/rule';
import { type Kind, RULES } from '@/lib/alerts/rules';

/** The labels and form fields that pages need. The definitions hold server code, so the browser cannot import them. */
export interface Catalog {
  rules: Record<Kind, RuleInfo<Kind>>;
}

export const CATALOG: Catalog = {
  rules: Object.fromEntries(
    RULES.map(({ kind, label, firesWhen, severity, thresholds }) => [
      kind,
      { kind, label, firesWhen, severity, thresholds },
    ]),
  ) as Catalog['rules'],
};
