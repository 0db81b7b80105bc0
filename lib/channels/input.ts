// Checks the body of a request that creates or changes a channel.
import { z } from 'zod';
import { AppError, invalidField, parseInput } from '@/lib/base/errors';
import { isKnownPrivate, PRIVATE_REFUSED } from './address';
import type { ChannelRow } from './attempts';
import type { Target } from './channel-type';
import { routingSchema } from './schema';
import { describeTarget } from './stored-target';
import { channelTypeOf } from './types';

type Routing = Pick<ChannelRow, Exclude<keyof typeof routingSchema.shape, 'type'>>;
type ChannelInput = Routing & { type: string; target: Target };

interface PatchedChannel {
  /** It has no target if the stored one cannot be read and the patch leaves it alone. */
  after: Routing & { type: string; target?: Target };
  droppedSecrets: string[];
}

export function routingOf(channel: Routing): Routing {
  const { name, projects, kinds, minSeverity, digest, digestTimeZone, enabled } = channel;
  const { groupWaitSeconds, remindAfterSeconds, escalateAfterSeconds } = channel;
  const timing = { groupWaitSeconds, remindAfterSeconds, escalateAfterSeconds };
  return { name, projects, kinds, minSeverity, ...timing, digest, digestTimeZone, enabled };
}

/** Checks everything but the target, whose fields are returned as they were given. */
function parseRouting(body: unknown): { routing: Routing; type: string; targetFields: [string, unknown][] } {
  const { type, ...given } = parseInput(routingSchema, body);
  const routing = routingOf(given);
  if (routing.digest !== 'off' && !channelTypeOf(type).sendDigest)
    throw invalidField('digest', `must be off for a ${type} channel`);
  const targetFields = Object.entries(given).filter(([field, value]) => !(field in routing) && value !== null);
  return { routing, type, targetFields };
}

export function parseChannel(body: unknown): ChannelInput {
  const { routing, type, targetFields } = parseRouting(body);
  return { ...routing, type, target: parseInput(channelTypeOf(type).target, Object.fromEntries(targetFields)) };
}

export async function refusePrivate(url: string, allowsPrivate: boolean): Promise<void> {
  if (allowsPrivate || !(await isKnownPrivate(new URL(url)))) return;
  const message = 'is a private address. Give a public one, or start the server with RUNVIGIL_ALLOW_PRIVATE_WEBHOOKS=1';
  throw new AppError('private_address', PRIVATE_REFUSED, undefined, [{ field: 'url', message }]);
}

const hostAndPortOf = (address: unknown): string | undefined => URL.parse(String(address))?.host;

/** Stored keys and passwords do not follow a channel to another host or port, because that would reveal them. */
function secretsToDrop(type: string, target: Target, patch: Record<string, unknown>): string[] {
  if (patch.url === undefined || hostAndPortOf(patch.url) === hostAndPortOf(target.url)) return [];
  return Object.entries(channelTypeOf(type).fields).flatMap(([name, { secret, isSigningSecret }]) =>
    secret && !isSigningSecret && target[name] !== undefined && patch[name] === undefined ? name : [],
  );
}

/** `target` is the channel's present target, or undefined if the server lacks its key. */
export function patchChannel(before: ChannelRow, target: Target | undefined, body: unknown): PatchedChannel {
  const { type } = before;
  const patch = parseInput(z.looseObject({ type: z.literal(type, 'cannot be changed').optional() }), body);
  if (!target && Object.keys(patch).every((name) => name in routingSchema.shape))
    return { after: { ...parseRouting({ ...routingOf(before), ...patch, type }).routing, type }, droppedSecrets: [] };

  const { fields, secrets } = describeTarget(before);
  const droppedSecrets = target
    ? secretsToDrop(type, target, patch)
    : secrets.filter((name) => patch[name] === undefined);
  const required = droppedSecrets.find((name) => !channelTypeOf(type).fields[name]?.optional);
  if (required) {
    const reason = target ? 'when the host or port changes' : 'because the server lacks the key to the stored one';
    throw invalidField(required, `must be given again ${reason}`);
  }
  const kept = Object.entries(target ?? fields).filter(([name]) => !droppedSecrets.includes(name));
  return { after: parseChannel({ ...routingOf(before), ...Object.fromEntries(kept), ...patch, type }), droppedSecrets };
}
