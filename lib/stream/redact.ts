export const REDACTED = '[redacted]';

const TOKEN_SHAPES = [
  /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{16,}/,
  /sk-[A-Za-z0-9]{32,}/,
  /gh[pousr]_[A-Za-z0-9]{20,}/,
  /github_pat_\w{22,}/,
  /gl(?:pat|rt|dt|ptt|cbt)-[\w.-]{20,}/,
  /(?:AKIA|ASIA)[A-Z0-9]{16}/,
  /AIza[\w-]{35}/,
  /ya29\.[\w.-]{20,}/,
  /GOCSPX-[\w-]{20,}/,
  /(?:xox[abeoprs]|xapp)-[\w-]{10,}/,
  /[rs]k_(?:live|test)_[A-Za-z0-9]{16,}/,
  /whsec_[\w+/=]{20,}/,
  /npm_[A-Za-z0-9]{36,}/,
  /pypi-AgE[\w-]{40,}/,
  /hf_[A-Za-z0-9]{30,}/,
  /SG\.[\w-]{16,64}\.[\w-]{16,}/,
  /rv[a-z]_[\w-]{40,}/,
  /(?<!-)eyJ[\w-]{8,2000}\.eyJ[\w-]{8,20000}\.[\w-]*/,
];

/** A token starts after a non-letter, a `\n` in quoted JSON, or a `%3D` in a URL. */
const WORD_START = /(?:(?<![A-Za-z0-9])|(?<=\\[nrt]|%[0-9A-Fa-f]{2}))/;
const TOKEN_SHAPE = new RegExp(TOKEN_SHAPES.map((shape) => shape.source).join('|'));
const TOKEN = new RegExp(`${WORD_START.source}(?:${TOKEN_SHAPE.source})`, 'g');

const keyEdge = (edge: string): string => `-----${edge} [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----`;

/** A key must have a body, or code that only names the header would be redacted. A truncated key has no end line. */
const PRIVATE_KEY = new RegExp(
  `${keyEdge('BEGIN')}(?=[^"'\`]{0,200}?[A-Za-z0-9+/]{16}|["'][\\s+]*["'][A-Za-z0-9+/]{16})(?:[\\s\\S]{0,16000}?${keyEdge('END')}|[\\w\\s+/=\\\\:,→-]*)`,
  'g',
);

/** These catch a key that is spread over string literals, prefixed by grep, or cut at its start. */
const KEY_MENTION = /PRIVATE KEY(?: BLOCK)?-----/;
const KEY_LINE = /[A-Za-z0-9+/]{40,}={0,2}/g;

const PASSWORD = '(?:passw(?:or)?d|passphrase)';
const KEY =
  '(?:(?:api|access|secret|private|account|encryption|signing|master)[_-]?key(?:_base)?|client-key-data|secret)';
const IN_CAPITALS = `(?:${PASSWORD}|${KEY}|TOKEN|_PASS|_PWD)`.toUpperCase();
const IS = String.raw`\\?["']?\]?[ \t]{0,40}(?:=>|:=|[:=])[ \t]{0,40}`;
const OPEN_QUOTE = String.raw`\\?(?<quote>["'])`;

/** This excludes a variable, a template or a placeholder that stands for the secret. */
const LITERAL = String.raw`(?!\$[{(\w]|[<{[]|\*{3})`;
const QUOTED = String.raw`${LITERAL}(?:(?!\\?\k<quote>)[^\n]){4,8000}`;
const NOT_CODE = String.raw`(?![\w$]+(?:[([<]|\??\.[A-Za-z_]))`;
const NOT_LOOKED_UP = String.raw`(?![\w$.]+[([]|(?:process|import|env|config|settings)\.|(?:string|number|boolean)\b)`;

/** A secret has digits in two places, unlike a name such as `Ed25519PrivateKey`. */
const HAS_DIGITS = String.raw`(?=[\w+/=-]{0,64}?\d[A-Za-z_+/-]{1,64}\d|\d{12})`;

/**
 * Each pattern has a label, which is kept so that the reader knows what was removed, and the secret that follows it.
 */
const LABELLED: Record<string, { label: string; secret: string; caseMatters?: boolean }> = {
  urlPassword: { label: String.raw`://[^\s:/@]{0,256}:`, secret: String.raw`(?!\d+[/?#]|\$)[^\s"']{1,512}(?=@)` },
  urlToken: { label: 'https?://', secret: String.raw`[\w-]{20,512}(?=@)` },
  header: { label: String.raw`authorization${IS}\\?["']?(?:bearer|basic|token) `, secret: String.raw`[\w.~+/=-]{8,}` },
  webhook: {
    label: String.raw`hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/`,
    secret: String.raw`[\w/-]{16,}`,
  },
  signedUrl: { label: '[?&](?:sig|X-Amz-Signature)=', secret: String.raw`[\w%+/=-]{16,}` },
  registryLogin: { label: String.raw`"auth\\?": ?\\?"`, secret: String.raw`[\w+/=]{12,}` },
  awsSecret: { label: `secret_?access_?key${IS}`, secret: '[A-Za-z0-9+/]{40,}' },
  connectionString: { label: ';Pwd=', secret: String.raw`${LITERAL}[^\s;"']+` },
  xml: { label: `<${PASSWORD}>`, secret: String.raw`${LITERAL}[^<\n]{1,512}(?=</)` },
  netrc: { label: String.raw`\blogin\s{1,9}\S{1,200}\s{1,9}password\s{1,9}`, secret: String.raw`\S+` },
  kubernetes: {
    label: String.raw`${IN_CAPITALS}\s{1,40}value: ["']?`,
    secret: String.raw`${LITERAL}[^\s"']+`,
    caseMatters: true,
  },
  flag: {
    label: String.raw`(?:--(?:${PASSWORD}|token|api-key|secret)[ =]|(?: -u|--user) ["']?[\w.@-]{1,100}:|\bmysql\w* [^\n]{0,200}?(?<= )-p)["']?`,
    secret: String.raw`${LITERAL}(?!-|\d+\s)[^\s"']{4,}`,
    caseMatters: true,
  },
  quotedValue: { label: String.raw`(?:${PASSWORD}|${KEY}|\Btoken)${IS}${OPEN_QUOTE}`, secret: QUOTED },
  // A bare `token` is as often a parser's as a secret, so its value must also look like one.
  quotedToken: {
    label: String.raw`\btoken${IS}${OPEN_QUOTE}`,
    secret: String.raw`(?=[^"']{0,64}\d|[^\s"']{16})(?=[^"']{8})${QUOTED}`,
  },
  variable: {
    label: `${IN_CAPITALS}(?: {0,40}= {0,40}|: )`,
    secret: String.raw`${LITERAL}${NOT_LOOKED_UP}[^\s"'\\=>][^\s"']{5,}`,
    caseMatters: true,
  },
  barePassword: {
    label: `${PASSWORD}${IS}`,
    secret: String.raw`${LITERAL}${NOT_CODE}(?=[^\s;,)"']{0,64}[\d!@#$%^&*])[^\s;"']{6,}`,
  },
  bareKey: { label: `(?:${KEY}|token)${IS}`, secret: String.raw`${NOT_CODE}${HAS_DIGITS}[\w+/=-]{12,}` },
};

const LABELLED_SECRETS = Object.values(LABELLED).map(
  ({ label, secret, caseMatters }) => new RegExp(`(${label})${secret}`, caseMatters ? 'g' : 'gi'),
);

const ENDS_IN_SECRET_NAME = new RegExp(`(?:${PASSWORD}|${KEY}|token|authorization)$`, 'i');

/** Every label and every private key has one of these in it. Most text has none, and is spared the patterns. */
const KEYWORD = /pass|pwd|key|secret|token|auth|:\/\/|hooks|[?&](?:sig|x-amz)| -u|--user|mysql/i;

export const PATTERNS_WITH_KEYWORDS = [PRIVATE_KEY, ...LABELLED_SECRETS];

/** The shapes alone are much faster to search for, because they do not begin by looking behind. */
const redactTokens = (text: string): string => (TOKEN_SHAPE.test(text) ? text.replace(TOKEN, REDACTED) : text);

export function applyBuiltInPatterns(text: string): string {
  let safe = redactTokens(text.replace(PRIVATE_KEY, REDACTED));
  if (KEY_MENTION.test(text)) safe = safe.replace(KEY_LINE, REDACTED);
  for (const pattern of LABELLED_SECRETS) safe = safe.replace(pattern, `$1${REDACTED}`);
  return safe;
}

/** Do not pass megabytes of text, because a match that long overflows the regular expression engine's stack. */
export function redact(text: string, ownPatterns: RegExp[] = []): string {
  let safe = KEYWORD.test(text) ? applyBuiltInPatterns(text) : redactTokens(text);
  for (const pattern of ownPatterns) safe = safe.replace(pattern, (match) => (match ? REDACTED : ''));
  return safe;
}

/** In a tool's input the field's name is the only sign that its value is a secret. */
export const namesSecret = (field: string): boolean => ENDS_IN_SECRET_NAME.test(field);
