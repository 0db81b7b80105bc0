// The types of channel and their fields, as the form shows them. How each sends is in `services/`.
export interface TargetField {
  label: string;
  example?: string;
  /** It is never given back. */
  secret?: boolean;
  optional?: boolean;
}

interface TypeFacts {
  label: string;
  /** The far end holds an alert open until it is told otherwise, so it gets each by itself, and every end. */
  keepsState: boolean;
  fields: Record<string, TargetField>;
}

const url = (label: string, example: string): TargetField => ({ label, example, secret: true });

export const CHANNEL_TYPES = {
  slack: {
    label: 'Slack',
    keepsState: false,
    fields: { url: url('Incoming webhook', 'https://hooks.slack.com/services/…') },
  },
  discord: {
    label: 'Discord',
    keepsState: false,
    fields: { url: url('Webhook', 'https://discord.com/api/webhooks/…') },
  },
  teams: { label: 'Teams', keepsState: false, fields: { url: url('Workflow webhook', 'https://…') } },
  pagerduty: {
    label: 'PagerDuty',
    keepsState: true,
    fields: {
      routingKey: { label: 'Integration key (Events API v2)', secret: true },
      url: { ...url('Address, if not the usual one', 'https://events.pagerduty.com/v2/enqueue'), optional: true },
    },
  },
  ntfy: {
    label: 'ntfy',
    keepsState: false,
    fields: {
      url: url('Topic', 'https://ntfy.sh/your-topic'),
      token: { label: 'Access token', secret: true, optional: true },
    },
  },
  email: {
    label: 'Email',
    keepsState: false,
    fields: {
      url: url('SMTP server', 'smtp://mail.example.com:587'),
      user: { label: 'User', optional: true },
      password: { label: 'Password', secret: true, optional: true },
      from: { label: 'From', example: 'runvigil@example.com' },
      to: { label: 'To, with commas', example: 'oncall@example.com' },
    },
  },
  webhook: {
    label: 'Webhook',
    keepsState: true,
    fields: {
      url: url('Address', 'https://example.com/hooks/runvigil'),
      secret: { label: 'Signing secret', secret: true, optional: true },
    },
  },
  heartbeat: {
    label: 'Heartbeat',
    keepsState: false,
    fields: { url: url('Address to fetch every minute', 'https://…') },
  },
} satisfies Record<string, TypeFacts>;

export type ChannelType = keyof typeof CHANNEL_TYPES;

export const TYPE_NAMES = Object.keys(CHANNEL_TYPES) as [ChannelType, ...ChannelType[]];

export const fieldsOf = (type: ChannelType): [string, TargetField][] => Object.entries(CHANNEL_TYPES[type].fields);

export const DEFAULT_GROUP_WAIT_SECONDS = 10;

/** In the form that Standard Webhooks asks for. The browser makes one too, to show it before it is saved. */
export function newSigningSecret(): string {
  return `whsec_${btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(32))))}`;
}
