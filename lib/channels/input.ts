// Checks the body of a request that creates or changes a channel.
import { z } from 'zod';
import { AppError, parseInput } from '@/lib/base/errors';
import { isKnownPrivate, PRIVATE_REFUSED } from './address';
import type { ChannelRow } from './attempts';
import { routingSchema } from './schema';
import { channelTypeOf } from './types';

type Routing = Pick<ChannelRow, Exclude<keyof typeof routingSchema.shape, 'type'>>;
type ChannelInput = Routing & Pick<ChannelRow, 'type' | 'target'>;

export function routingOf(channel: Routing): Routing {
  const { name, projects, kinds, minSeverity, digest, digestTimeZone, enabled } = channel;
  const { groupWaitSeconds, remindAfterSeconds, escalateAfterSeconds } = channel;
  const timing = { groupWaitSeconds, remindAfterSeconds, escalateAfterSeconds };
  return { name, projects, kinds, minSeverity, ...timing, digest, digestTimeZone, enabled };
}

export function parseChannel(body: unknown): ChannelInput {
  const { type, ...given } = parseInput(routingSchema, body);
  const routing = routingOf(given);
  if (routing.digest !== 'off' && !channelTypeOf(type).sendDigest)
    throw new AppError('invalid_request', `digest: a ${type} channel cannot carry one`);
  const own = Object.entries(given).filter(([field, value]) => !(field in routing) && value !== null);
  return { ...routing, type, target: parseInput(channelTypeOf(type).target, Object.fromEntries(own)) };
}

export async function refusePrivate(url: string, allowsPrivate: boolean): Promise<void> {
  if (!allowsPrivate && (await isKnownPrivate(new URL(url)))) throw new AppError('private_address', PRIVATE_REFUSED);
}

const hostAndPortOf = (address: unknown): string | undefined => URL.parse(String(address))?.host;

/** Stored keys and passwords do not follow a channel to another host or port, because that would reveal them. */
function secretsToDrop({ type, target }: ChannelRow, patch: Record<string, unknown>): string[] {
  if (patch.url === undefined || hostAndPortOf(patch.url) === hostAndPortOf(target.url)) return [];
  return Object.entries(channelTypeOf(type).fields).flatMap(([name, { secret, isSigningSecret }]) =>
    secret && !isSigningSecret && target[name] !== undefined && patch[name] === undefined ? name : [],
  );
}

export function patchChannel(before: ChannelRow, body: unknown): { after: ChannelInput; droppedSecrets: string[] } {
  const patch = parseInput(z.looseObject({ type: z.literal(before.type, 'cannot be changed').optional() }), body);
  const droppedSecrets = secretsToDrop(before, patch);
  const required = droppedSecrets.find((name) => !channelTypeOf(before.type).fields[name]?.optional);
  if (required) throw new AppError('invalid_request', `${required}: must be given again when the host or port changes`);
  const kept = Object.entries(before.target).filter(([name]) => !droppedSecrets.includes(name));
  const after = parseChannel({ ...routingOf(before), ...Object.fromEntries(kept), ...patch, type: before.type });
  return { after, droppedSecrets };
}
