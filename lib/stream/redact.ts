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

/** After a non-letter, a `\n` in quoted JSON, or a `%3D` in a URL. */
const WORD_START = /(?:(?<![A-Za-z0-9])|(?<=\\[nrt]|%[0-9A-Fa-f]{2}))/;
const TOKEN = new RegExp(`${WORD_START.source}(?:${TOKEN_SHAPES.map((shape) => shape.source).join('|')})`, 'g');

const keyEdge = (edge: string): string => `-----${edge} [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----`;

/** It must have a body, or code that only names the header would go too. One that was cut has no end. */
const PRIVATE_KEY = new RegExp(
  `${keyEdge('BEGIN')}(?=[^"'\`]{0,200}?[A-Za-z0-9+/]{16}|["'][\\s+]*["'][A-Za-z0-9+/]{16})(?:[\\s\\S]{0,16000}?${keyEdge('END')}|[\\w\\s+/=\\\\:,→-]*)`,
  'g',
);

const PASSWORD = '(?:passw(?:or)?d|passphrase)';
const KEY =
  '(?:(?:api|access|secret|private|account|encryption|signing|master)[_-]?key(?:_base)?|client-key-data|secret|token)';
const IN_CAPITALS = `(?:${PASSWORD}|${KEY}|_PASS|_PWD)`.toUpperCase();
const IS = String.raw`\\?["']?[ \t]{0,4}[:=][ \t]{0,4}`;

/** Not a variable, a template or a placeholder that stands for the secret. */
const LITERAL = String.raw`(?!\$[{(\w]|[<{[]|\*{3})`;
const QUOTED = String.raw`(?<=["'])${LITERAL}[^\n"']{4,512}?(?=\\?["'])`;
const NOT_CODE = String.raw`(?![\w$]+(?:[([<]|\??\.[A-Za-z_]))`;
/** In two places, unlike a name such as `Ed25519PrivateKey`. */
const HAS_DIGITS = String.raw`(?=[\w+/=-]{0,64}?\d[A-Za-z_+/-]{1,64}\d|\d{12})`;

/** A label, which stays so that the reader knows what stood there, and the secret that follows it. */
const LABELLED: [label: string, secret: string, flags?: string][] = [
  [String.raw`://[^\s:/@]{0,256}:`, String.raw`(?!\d+[?#])[^\s/"']{1,512}(?=@)`],
  ['https?://', String.raw`[\w-]{20,512}(?=@)`],
  [String.raw`authorization${IS}\\?["']?(?:bearer|basic|token) `, String.raw`[\w.~+/=-]{8,}`, 'i'],
  [String.raw`hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/`, String.raw`[\w/-]{16,}`],
  ['[?&](?:sig|X-Amz-Signature)=', String.raw`[\w%+/=-]{16,}`],
  [String.raw`"auth\\?": ?\\?"`, String.raw`[\w+/=]{12,}`],
  [
    String.raw`(?:--(?:${PASSWORD}|token|api-key|secret)[ =]|(?: -u|--user) ["']?[\w.@-]{1,100}:|\bmysql\w* [^\n]{0,200}?(?<= )-p)["']?`,
    String.raw`${LITERAL}(?!-|\d+\s)[^\s"']{4,}`,
  ],
  // A bare `token` is as often a parser's as a secret, so its value must also look like one.
  [String.raw`(?:${PASSWORD}|(?<!\b)token|${KEY}(?<!token))${IS}\\?["']`, QUOTED, 'i'],
  [String.raw`\btoken${IS}\\?["']`, String.raw`(?=[^"']{0,64}\d)(?=[^"']{8})${QUOTED}`, 'i'],
  [`${IN_CAPITALS}(?:=|: )`, String.raw`${LITERAL}${NOT_CODE}(?!(?:string|number|boolean)\b)[^\s"'][^\s"']{5,}`],
  [`${PASSWORD}${IS}`, String.raw`${LITERAL}${NOT_CODE}(?=[^\s;,)"']{0,64}[\d!@#$%^&*])[^\s;"']{6,}`, 'i'],
  [`${KEY}${IS}`, String.raw`${NOT_CODE}${HAS_DIGITS}[\w+/=-]{12,}`, 'i'],
];

const LABELLED_SECRETS = LABELLED.map(([label, secret, flags = '']) => new RegExp(`(${label})${secret}`, `g${flags}`));

const ENDS_IN_SECRET_NAME = new RegExp(`(?:${PASSWORD}|${KEY}|authorization)$`, 'i');

/** Not for megabytes of text: a match that long overflows the regular expression engine's stack. */
export function redact(text: string, ownPatterns: RegExp[] = []): string {
  let safe = text.replace(PRIVATE_KEY, REDACTED).replace(TOKEN, REDACTED);
  for (const pattern of LABELLED_SECRETS) safe = safe.replace(pattern, `$1${REDACTED}`);
  for (const pattern of ownPatterns) safe = safe.replace(pattern, (match) => (match ? REDACTED : ''));
  return safe;
}

/** In a tool's input the field's name is the only sign that its value is a secret. */
export const namesSecret = (field: string): boolean => ENDS_IN_SECRET_NAME.test(field);
