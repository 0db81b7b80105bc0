// The weekly digest as channels get it. `lib/views/digest/` fills it in.
import { z } from 'zod';
import { type Message, toSafeLine } from './message';

const sectionSchema = z.object({
  name: z.string(),
  title: z.string(),
  lines: z.array(z.string()).describe('The section in words.'),
  figures: z.record(z.string(), z.number()),
});

export const digestSchema = z.object({
  title: z.string(),
  from: z.iso.datetime(),
  to: z.iso.datetime(),
  projects: z.array(z.string()).describe('The projects that it covers. Empty means all.'),
  url: z.string().describe('The week’s costs in the dashboard.'),
  sections: z.array(sectionSchema),
});

export type DigestSection = z.infer<typeof sectionSchema>;
export type Digest = z.infer<typeof digestSchema>;

export interface DigestNotification {
  /** The id stays the same on every attempt, so that a receiver can drop repeats. */
  id: string;
  digest: Digest;
}

const LINE_LENGTH = 300;

export function messageOfDigest({ id, digest: { title, sections, url } }: DigestNotification): Message {
  const lines = sections.flatMap(({ title, lines }) =>
    lines.map((line, index) => toSafeLine(index === 0 ? `${title}: ${line}` : `• ${line}`, LINE_LENGTH)),
  );
  return { id, severity: 'info', title, entries: [{ heading: title, lines, url, isGoodNews: true }] };
}
