// The fields of answers that programs can rely on. The compiler holds each against the type that its route returns.
import { z } from 'zod';
import type { NewToken } from '@/lib/access/tokens';
import { ALERT_STATES, type Alert } from '@/lib/alerts/present';
import { KINDS } from '@/lib/alerts/rules';
import { SEVERITIES } from '@/lib/alerts/severity';
import type { CostFigures } from '@/lib/costs/figures';
import { pageSchema } from '@/lib/query/page-schema';
import { STATUSES } from '@/lib/sessions/status/reason';
import type { Finding } from '@/lib/views/health/findings';
import type { TranscriptEvent } from '@/lib/views/sessions/events';
import type { SessionSummary } from '@/lib/views/sessions/summary';
import { eventSchema } from '@/lib/wire/event';

type FieldsOf<Answer> = { [Field in keyof Answer]?: z.ZodType<Answer[Field]> };

const [text, time, dollars] = [z.string(), z.iso.datetime(), z.number()];

export const ANY_LIST = pageSchema(z.unknown());

export const ERROR = z.object({ error: z.object({ code: text, message: text }) });

const FIGURES = {
  costUsd: dollars,
  listCostUsd: dollars,
  subscriptionUsd: dollars,
  estimated: z.boolean(),
  unpriced: z.boolean(),
  tokens: z.object({ input: z.int(), output: z.int(), cacheRead: z.int(), cacheWrite: z.int() }),
} satisfies FieldsOf<CostFigures>;

export const COST_REPORT = z.object({
  total: z.object(FIGURES),
  groups: z.array(z.object({ key: text, ...FIGURES })),
});

export const SESSION = z.object({
  id: text,
  project: text,
  host: text,
  title: text.nullable(),
  status: z.enum(STATUSES),
  reason: text.nullable(),
  activity: text.nullable(),
  live: z.boolean(),
  startedAt: time,
  lastEventAt: time,
  toolCalls: z.int(),
  toolErrors: z.int(),
  ...FIGURES,
} satisfies FieldsOf<SessionSummary>);

export const EVENT = z.object({
  key: text,
  seq: z.int(),
  at: time,
  meta: eventSchema.shape.meta,
  content: eventSchema.shape.content,
} satisfies FieldsOf<TranscriptEvent>);

export const FINDING = z.object({
  sessionId: text,
  check: text,
  subject: text,
  severity: z.enum(['error', 'info']),
  message: text,
} satisfies FieldsOf<Finding>);

export const ALERT = z.object({
  id: text,
  kind: z.enum(KINDS),
  state: z.enum(ALERT_STATES),
  severity: z.enum(SEVERITIES),
  summary: text,
  sessionIds: z.array(text),
  firedAt: time,
  resolvedAt: time.nullable(),
  url: text,
} satisfies FieldsOf<Alert>);

export const NEW_TOKEN = z.object({ id: text, token: text } satisfies FieldsOf<NewToken>);
