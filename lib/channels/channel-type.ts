// The shape of a channel type. Each type is a file in `types/`, and a line in `types/index.ts`.
import type { z } from 'zod';
import type { Alert } from '@/lib/alerts/present';
import { type DigestNotification, messageOfDigest } from './digest';
import { type Message, messageOf } from './message';
import type { Outcome } from './outcome';

export interface Notification {
  /** The id stays the same on every attempt, so that a receiver can drop repeats. */
  id: string;
  type: 'firing' | 'resolved' | 'test';
  /** Why a `firing` notification is sent. */
  reason?: 'new' | 'update' | 'reminder';
  alert: Alert;
}

export type Notifications = [Notification, ...Notification[]];

export interface DeliveryContext {
  allowsPrivate: boolean;
  signal: AbortSignal;
  now: number;
}

/** A target is where a channel sends: an address, and any keys, passwords or recipients that its type needs. */
export type Target = { url: string } & Record<string, string | undefined>;

/** How the form shows one field of a target. */
export interface TargetField {
  label: string;
  example?: string;
  optional?: boolean;
  /** The API never returns a secret field. */
  secret?: boolean;
  /** The form hides what is typed, and does not trim it. */
  isPassword?: boolean;
  isMultiline?: boolean;
  /** The form generates the value. It only signs messages, and is never sent to the receiver. */
  isSigningSecret?: boolean;
}

/** What the settings page shows of a channel type. */
export interface ChannelTypeInfo<Name extends string = string, Fields extends Target = Target> {
  name: Name;
  label: string;
  /** The form shows the fields in this order. */
  fields: Record<keyof Fields, TargetField>;
  /** The channel carries no alerts. `send` is called with a test notification every `minIntervalMs`. */
  isHeartbeat?: boolean;
}

export interface ChannelType<Name extends string = string, Fields extends Target = Target>
  extends ChannelTypeInfo<Name, NoInfer<Fields>> {
  target: z.ZodType<Fields> & Pick<z.ZodObject, 'shape'>;
  /** The shortest time between two messages, which keeps the channel within the service's rate limit. */
  minIntervalMs: number;
  /** The receiver keeps an alert open until told otherwise, so it gets one message for each alert and for each resolution. */
  tracksAlerts?: boolean;
  /** Sends one message for all the notifications. A type that tracks alerts is given one at a time. */
  send(target: Fields, notifications: Notifications, context: DeliveryContext): Promise<Outcome>;
  /** A type without it cannot carry the weekly digest. */
  sendDigest?(target: Fields, notification: DigestNotification, context: DeliveryContext): Promise<Outcome>;
}

/** Infers the name and the target's type from the definition. */
export function defineChannelType<const Name extends string, Fields extends Target>(
  type: ChannelType<Name, Fields>,
): ChannelType<Name, Fields> {
  return type;
}

/** Defines a type that people read. It only has to post a message, and so carries both alerts and the digest. */
export function defineMessageType<const Name extends string, Fields extends Target>({
  post,
  ...type
}: Omit<ChannelType<Name, Fields>, 'send' | 'sendDigest'> & {
  post(target: NoInfer<Fields>, message: Message, context: DeliveryContext): Promise<Outcome>;
}): ChannelType<Name, Fields> {
  return {
    ...type,
    send: (target, notifications, context) => post(target, messageOf(notifications), context),
    sendDigest: (target, notification, context) => post(target, messageOfDigest(notification), context),
  };
}
