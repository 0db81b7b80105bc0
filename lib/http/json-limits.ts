// A value takes two bytes of JSON but dozens of bytes of memory, so a limit on bytes alone does not bound a request.
import { AppError } from '@/lib/base/errors';
import { formatCount } from '@/lib/base/format';
import { MAX_ITEMS_IN_VALUE, MAX_JSON_VALUES } from '@/lib/wire/limits';

// These are literals, so that V8 compiles them into the loops below.
const QUOTE = 0x22;
const COMMA = 0x2c;
const OPEN_LIST = 0x5b;
const BACKSLASH = 0x5c;
const CLOSE_LIST = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

const tooMany = (what: string, limit: number): AppError =>
  new AppError('too_large', `${what} may hold ${formatCount(limit)} values.`);

/** Returns the position of the quote that ends the string which starts at `start`, or the end of the text. */
function endOfString(json: Buffer, start: number): number {
  const { length } = json;
  let at = start + 1;
  for (let byte = json[at]; at < length && byte !== QUOTE; byte = json[at]) at += byte === BACKSLASH ? 2 : 1;
  return at;
}

/** Throws `too_large` if the JSON holds too many values. It only counts, and leaves bad syntax to the parser. */
export function limitValues(json: Buffer): void {
  const outerItems: number[] = [];
  let [items, total] = [0, 0];
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) at = endOfString(json, at);
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) items = outerItems.pop() ?? 0;
    else if (byte === OPEN_LIST || byte === OPEN_OBJECT || byte === COMMA) {
      if (byte !== COMMA) outerItems.push(items);
      items = byte === COMMA ? items + 1 : 1;
      if (items > MAX_ITEMS_IN_VALUE) throw tooMany('A list or an object', MAX_ITEMS_IN_VALUE);
      // An empty list or object has no first item to count.
      total += Number(json[at + 1] !== CLOSE_LIST && json[at + 1] !== CLOSE_OBJECT);
      if (total > MAX_JSON_VALUES) throw tooMany('A request', MAX_JSON_VALUES);
    }
  }
}
