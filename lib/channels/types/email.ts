import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';
import nodemailer from 'nodemailer';
import type SMTPTransport from 'nodemailer/lib/smtp-transport';
import { z } from 'zod';
import { SECOND } from '@/lib/base/time';
import { isLoopback } from '@/lib/wire/address';
import { guardedLookup, hostOf } from '../address';
import { defineMessageType } from '../channel-type';
import { plainTextOf } from '../message';
import type { Outcome } from '../outcome';

const address = z.email({ pattern: z.regexes.html5Email }).max(254);

const recipientsOf = (text: string): string[] => text.split(',').map((one) => one.trim());

/** The API returns this field, so a private key that was pasted with a certificate is refused. */
function isCertificates(pem: string): boolean {
  const blocks = pem.match(/-----BEGIN [\s\S]*?(?=-----BEGIN |$)/g) ?? [];
  try {
    return blocks.map((block) => new X509Certificate(block)).length > 0;
  } catch {
    return false;
  }
}

const target = z.strictObject({
  url: z
    .url({ protocol: /^smtps?$/, hostname: /./, error: 'must be an smtp:// or smtps:// address' })
    .max(2000)
    .refine((url) => !url.includes('@'), 'must hold no user or password: they have fields of their own'),
  user: z.string().max(500).optional(),
  password: z.string().max(500).optional(),
  from: address,
  to: z
    .string()
    .max(5000)
    .refine(
      (text) => recipientsOf(text).every((one) => address.safeParse(one).success),
      'must be email addresses, with commas between them',
    ),
  ca: z
    .string()
    .max(20_000)
    .refine(isCertificates, 'must be certificates in PEM format, with no private key')
    .optional(),
});

const HINTS = new Map([
  ['EAUTH', ': the user or password was refused'],
  ['EENVELOPE', ': the sender or the recipients were refused'],
  ['ETLS', ': TLS could not be started, which a password or a CA certificate requires'],
]);

function outcomeOfRefusal(error: unknown): Outcome {
  const { responseCode, code = '' } = error as { responseCode?: number; code?: string };
  if (responseCode === undefined) throw error;
  return { kind: responseCode >= 500 ? 'refused' : 'retry', result: `SMTP ${responseCode}${HINTS.get(code) ?? ''}` };
}

function outcomeOfAcceptance({ rejected, rejectedErrors = [] }: SMTPTransport.SentMessageInfo): Outcome {
  if (rejected.length === 0) return { kind: 'sent', result: 'Accepted' };
  const refusals = rejectedErrors.map(({ responseCode }, index) => `${rejected[index]} (SMTP ${responseCode})`);
  return {
    kind: 'sent',
    result: `Accepted for all but ${rejected.length} of the recipients`,
    fault: `Sent to the others, but refused for ${refusals.join(', ')}`,
  };
}

export const email = defineMessageType({
  name: 'email',
  label: 'Email',
  fields: {
    url: { label: 'SMTP server', example: 'smtp://mail.example.com:587', secret: true },
    user: { label: 'User', optional: true },
    password: { label: 'Password', secret: true, optional: true, isPassword: true },
    from: { label: 'From', example: 'runvigil@example.com' },
    to: { label: 'To, with commas', example: 'oncall@example.com' },
    ca: {
      label: 'CA certificate, if the server’s is private',
      example: '-----BEGIN CERTIFICATE-----',
      optional: true,
      isMultiline: true,
    },
  },
  target,
  minIntervalMs: SECOND,

  async post({ user, password, from, to, ca, ...target }, message, { allowsPrivate, signal }) {
    const url = new URL(target.url);
    const secure = url.protocol === 'smtps:';
    const [host, port] = [hostOf(url), Number(url.port) || (secure ? 465 : 587)];
    // We open the socket ourselves, so that its address is checked and the timeout covers the whole exchange.
    const connection = net.connect({ host, port, lookup: guardedLookup(url, allowsPrivate), signal });
    try {
      await once(
        connection.on('error', () => undefined),
        'connect',
      );
      const info = await nodemailer
        .createTransport({
          host,
          port,
          secure,
          connection,
          requireTLS: ca !== undefined || (password !== undefined && !isLoopback(host)),
          tls: { ca },
          auth: user === undefined ? undefined : { user, pass: password },
        })
        .sendMail({
          from: { name: 'Runvigil', address: from },
          to: recipientsOf(to),
          subject: `[Runvigil] ${message.title}`,
          text: plainTextOf(message),
          messageId: `<${message.id}@${from.split('@')[1]}>`,
          headers: { 'Auto-Submitted': 'auto-generated' },
        });
      return outcomeOfAcceptance(info);
    } catch (error) {
      return outcomeOfRefusal(error);
    } finally {
      connection.destroy();
    }
  },
});
