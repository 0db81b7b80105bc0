// Builds the text of a message for people. Session text is made safe here, once for all channel types.
import { ruleOf } from '@/lib/alerts/rules';
import { type Severity, worstOf } from '@/lib/alerts/severity';
import { firstLine, formatUtc, plural } from '@/lib/base/format';
import type { Notification, Notifications } from './channel-type';

export interface Entry {
  heading: string;
  lines: string[];
  /** This leads to the dashboard, and is the only link in an entry. */
  url: string;
  isGoodNews: boolean;
}

export interface Message {
  id: string;
  /** The severity of the worst alert that is firing. */
  severity: Severity;
  title: string;
  entries: Entry[];
  /** Links to the alerts that did not fit in the message. */
  rest?: { text: string; url: string };
}

const ENTRIES_SHOWN = 5;
const HEADING_LENGTH = 150;
const LINE_LENGTH = 400;

/** Returns one line, in which anything that a chat client would turn into a link or a mention is broken up. */
export function toSafeLine(text: string, limit: number): string {
  const safe = text
    .replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu, ' ')
    .replaceAll('://', '[:]//')
    .replace(/\bwww\./gi, 'www[.]')
    .replace(/\.(?=[a-z]{2,24}\/)/gi, '[.]')
    .replace(/\b(mailto|tel):/gi, '$1[:]')
    .replaceAll('@', '@\u200b');
  return firstLine(safe, limit);
}

const PREFIXES = { new: '', update: 'Update: ', reminder: 'Still firing: ' };

function entryOf({ type, reason = 'new', alert }: Notification, isAlone: boolean): Entry {
  const label = type === 'test' ? 'Test' : ruleOf(alert.kind).label;
  const isGoodNews = type !== 'firing' && alert.ending !== 'superseded';
  const ending = isGoodNews ? 'Resolved: ' : 'Ended without recovering: ';
  const since = `Since ${formatUtc(Date.parse(alert.since))}.`;
  const lines =
    type === 'resolved'
      ? [`Was: ${alert.what}`]
      : [alert.what, isAlone && type === 'firing' ? `${since} ${alert.advice}` : since];
  return {
    heading: toSafeLine(`${type === 'resolved' ? ending : PREFIXES[reason]}${label}: ${alert.where}`, HEADING_LENGTH),
    lines: lines.map((line) => toSafeLine(line, LINE_LENGTH)),
    url: (alert.sessionIds.length === 1 && type === 'firing' && alert.eventUrl) || alert.url,
    isGoodNews,
  };
}

function titleOf(notifications: Notifications): string {
  const firing = notifications.filter(({ type }) => type === 'firing').length;
  const resolved = notifications.length - firing;
  return [firing > 0 && `${plural(firing, 'alert')} firing`, resolved > 0 && `${plural(resolved, 'alert')} ended`]
    .filter(Boolean)
    .join(', ');
}

export function messageOf(notifications: Notifications): Message {
  const [first] = notifications;
  const { id } = first;
  const severity = worstOf(notifications.map(({ type, alert }) => (type === 'firing' ? alert.severity : 'info')));
  if (notifications.length === 1) {
    const entry = entryOf(first, true);
    return { id, severity, title: entry.heading, entries: [entry] };
  }
  const badNewsFirst = notifications.toSorted((a, b) => Number(b.type === 'firing') - Number(a.type === 'firing'));
  const hidden = notifications.length - ENTRIES_SHOWN;
  return {
    id,
    severity,
    title: titleOf(notifications),
    entries: badNewsFirst.slice(0, ENTRIES_SHOWN).map((notification) => entryOf(notification, false)),
    rest: hidden > 0 ? { text: `And ${hidden} more`, url: new URL('/alerts', first.alert.url).href } : undefined,
  };
}

export function plainTextOf({ entries, rest }: Message): string {
  const blocks = entries.map(({ heading, lines, url }) =>
    [...(entries.length > 1 ? [heading] : []), ...lines, url].join('\n'),
  );
  return [...blocks, ...(rest ? [`${rest.text}: ${rest.url}`] : [])].join('\n\n');
}
