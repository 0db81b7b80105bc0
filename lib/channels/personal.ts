import { AppError, invalidField } from '@/lib/base/errors';
import type { ChannelRow } from './attempts';
import { channelTypeOf } from './types';

const MAX_PERSONAL_CHANNELS = 10;

/** A digest and a heartbeat are about the whole team, so a person's own channel carries neither. */
export function checkPersonalChannel({ type, digest }: Pick<ChannelRow, 'type' | 'digest'>, existingCount = 0): void {
  if (channelTypeOf(type).isHeartbeat)
    throw invalidField('type', 'must be another, because a heartbeat can only be a channel of the team');
  if (digest !== 'off') throw invalidField('digest', 'must be off, because only a channel of the team can carry one');
  if (existingCount >= MAX_PERSONAL_CHANNELS)
    throw new AppError('invalid_request', `You can have ${MAX_PERSONAL_CHANNELS} channels. Remove one first.`);
}
