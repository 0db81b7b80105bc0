// The fields of answers that programs can rely on. The compiler holds each against the type that its route returns.
import { z } from 'zod';
import type { NewToken } from '@/lib/access/tokens';
import { pageSchema } from '@/lib/query/page-schema';

type FieldsOf<HandlerResult> = { [Field in keyof HandlerResult]?: z.ZodType<HandlerResult[Field]> };

const text = z.string();

export const ANY_LIST = pageSchema(z.unknown());

export const ERROR = z.object({ error: z.object({ code: text, message: text }) });

export const NEW_TOKEN = z.object({ id: text, token: text } satisfies FieldsOf<NewToken>);
