import { z } from 'zod';
import { may, RIGHTS, type Role } from '@/lib/access/authorize';
import { VERSION } from '@/lib/wire/version';
import { errorSchema } from './responses';
import type { Route } from './route';
import type { GuardedSpec, Spec } from './spec';

type JsonSchema = z.core.JSONSchema.JSONSchema;

function schemaOf(schema: z.ZodType): JsonSchema {
  const { $schema: _dialect, ...described } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return described;
}

const asJson = (schema: z.ZodType): object => ({ 'application/json': { schema: schemaOf(schema) } });

function parametersIn(
  location: 'path' | 'query',
  { allOf = [], properties = {}, required = [] }: JsonSchema,
): object[] {
  const own = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: location,
    required: required.includes(name),
    schema,
  }));
  return [...own, ...allOf.flatMap((part) => parametersIn(location, part))];
}

function successOf({ status, response }: Spec): object {
  const content = typeof response === 'string' ? { [response]: {} } : response && asJson(response);
  return { [status ?? 200]: { description: 'Success', content } };
}

function accessOf(spec: Spec | GuardedSpec): object {
  if (!('right' in spec)) return { security: [] };
  const roles = (Object.keys(RIGHTS) as Role[]).filter((role) => may({ role }, spec.right));
  return {
    description: `Needs the right "${spec.right}": ${roles.join(', ')}.`,
    'x-right': spec.right,
    'x-audit': spec.audit,
  };
}

function operationOf({ spec }: Route): object {
  const { summary, params, query, documentedBody: body = spec.body } = spec;
  return {
    summary,
    ...accessOf(spec),
    parameters: [
      ...(params ? parametersIn('path', schemaOf(params)) : []),
      ...(query ? parametersIn('query', schemaOf(query)) : []),
    ],
    requestBody: body && { required: true, content: asJson(body) },
    responses: { ...successOf(spec), default: { $ref: '#/components/responses/Error' } },
  };
}

/** `modules` maps each route's path to its file's exports. A handler without a spec fails the build. */
export function openApiOf(modules: Record<string, Record<string, Route>>): object {
  const paths = Object.entries(modules).map(([path, routes]) => {
    const operations = Object.entries(routes).map(([method, route]) => {
      if (!route.spec) throw new Error(`${method} ${path} has no spec: make it with route() or openRoute().`);
      return [method.toLowerCase(), operationOf(route)];
    });
    return [path.replace(/\[(\w+)\]/g, '{$1}'), Object.fromEntries(operations)];
  });
  return {
    openapi: '3.1.0',
    info: { title: 'Runvigil', version: VERSION },
    security: [{ token: [] }],
    paths: Object.fromEntries(paths.filter(([path]) => !path.includes('...'))),
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      responses: { Error: { description: 'A refusal or a fault, with its cause', content: asJson(errorSchema) } },
    },
  };
}
