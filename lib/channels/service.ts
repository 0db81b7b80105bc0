import type { z } from 'zod';
import type { Alert } from '@/lib/alerts/present';
import type { Outcome } from './outcome';

export interface Notification {
  /** The same on every attempt. */
  id: string;
  type: 'firing' | 'resolved' | 'test';
  alert: Alert;
}

export type Notifications = [Notification, ...Notification[]];

/** One attempt's way out. */
export interface DeliveryContext {
  allowsPrivate: boolean;
  signal: AbortSignal;
  now: number;
}

export interface Service<Target = Record<string, unknown>> {
  target: z.ZodType<Target & { url: string }> & Pick<z.ZodObject, 'shape'>;
  /** The least time between two messages. */
  gapMs: number;
  /** One message for all the notices. A service that keeps state is given one at a time. */
  send(target: Target & { url: string }, notifications: Notifications, context: DeliveryContext): Promise<Outcome>;
}

export const service = <Target>(definition: Service<Target>): Service => definition as unknown as Service;
