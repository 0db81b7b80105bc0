// Every repetition here is bounded or anchored to a literal prefix, so that time stays linear in the text.
const MARK = '[redacted]';

const TOKEN_SHAPES = [
  /sk-ant-[\w-]{16,}/,
  /sk-(?:proj-|svcacct-|admin-)[\w-]{20,}/,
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
  /eyJ[\w-]{8,2000}\.eyJ[\w-]{8,20000}\.[\w-]*/,
];

/** After a non-letter, or after an escape such as the `\n` of JSON that is quoted in the text. */
const WORD_START = /(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))/;
const TOKEN = new RegExp(`${WORD_START.source}(?:${TOKEN_SHAPES.map((shape) => shape.source).join('|')})`, 'g');

const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----[\s\S]*?(?:-----END [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----|$)/g;

const SECRET_NAME = /(?:password|passwd|secret|token|(?:api|access|secret|private|account)[_-]?key)/;

/** Each keeps its first group, which tells the reader what stood there. */
const LABELLED_SECRETS = [
  /(:\/\/[^\s:/@]{0,256}:)[^\s/"']{1,512}(?=@)/g,
  /(authorization\\?["']?\s{0,4}[:=]\s{0,4}\\?["']?(?:bearer|basic|token) )[\w.~+/=-]{8,}/gi,
  /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]{16,}/g,
  // A quoted literal, a variable in capitals, or a bare value with a digit: code such as `token = next()` stays.
  new RegExp(`(${SECRET_NAME.source}\\\\?["']?\\s{0,4}[:=]\\s{0,4}\\\\?["'])[^\\s"'\\\\$]{8,512}(?=\\\\?["'])`, 'gi'),
  new RegExp(`(${SECRET_NAME.source.toUpperCase()}=)[^\\s"'$][^\\s"']{5,}`, 'g'),
  new RegExp(`(${SECRET_NAME.source} {0,4}[:=] {0,4})(?=[\\w+/=-]{0,64}\\d)[\\w+/=-]{12,}(?![\\w(])`, 'gi'),
];

const ENDS_IN_SECRET_NAME = new RegExp(`(?:${SECRET_NAME.source}|authorization)$`, 'i');

export function redact(text: string, ownPatterns: RegExp[] = []): string {
  let safe = text.replace(PRIVATE_KEY, MARK).replace(TOKEN, MARK);
  for (const pattern of LABELLED_SECRETS) safe = safe.replace(pattern, `$1${MARK}`);
  for (const pattern of ownPatterns) safe = safe.replace(pattern, (match) => (match ? MARK : ''));
  return safe;
}

/** In a tool's input the field's name is the only sign that its value is a secret. */
export function redactField(key: string, value: string, ownPatterns: RegExp[] = []): string {
  return value && ENDS_IN_SECRET_NAME.test(key) ? MARK : redact(value, ownPatterns);
}
