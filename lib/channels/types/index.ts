import type { ChannelType } from '../channel-type';
import { discord } from './discord';
import { email } from './email';
import { heartbeat } from './heartbeat';
import { ntfy } from './ntfy';
import { pagerduty } from './pagerduty';
import { slack } from './slack';
import { teams } from './teams';
import { webhook } from './webhook';

/** The form lists the types in this order. */
const LIST = [slack, discord, teams, pagerduty, ntfy, email, webhook, heartbeat];

export type ChannelTypeName = (typeof LIST)[number]['name'];

/** The cast is safe because a type is only ever given a target that its own schema has checked. */
export const CHANNEL_TYPES = LIST as unknown as ChannelType<ChannelTypeName>[];

export const CHANNEL_TYPE_NAMES = LIST.map(({ name }) => name);

export const HEARTBEAT_TYPE_NAMES = LIST.filter(({ isHeartbeat }) => isHeartbeat).map(({ name }) => name);

const BY_NAME = new Map<string, ChannelType>(CHANNEL_TYPES.map((type) => [type.name, type]));

export const channelTypeOf = (name: string): ChannelType => BY_NAME.get(name) as ChannelType;
