import { type Line, LineSplitter } from './lines';
import { isMessage, list, type Message, parseJson, text } from './raw';

function printed(result: Message): string {
  const limit = /\(\$?([\d.]+)\)/.exec(text(list(result.errors)[0]) ?? '')?.[1];
  switch (result.subtype) {
    case 'success': {
      const answer = text(result.result) ?? '';
      return answer.endsWith('\n') ? answer : `${answer}\n`;
    }
    case 'error_max_turns':
      return `Error: Reached max turns${limit ? ` (${limit})` : ''}`;
    case 'error_max_budget_usd':
      return `Error: Exceeded USD budget${limit ? ` (${limit})` : ''}`;
    case 'error_max_structured_output_retries':
      return 'Error: Failed to provide valid structured output after maximum retries';
    default:
      return result.startup_failure_reason ? '' : 'Execution error';
  }
}

/** Recovers from stream-json what `claude -p` prints without it: the last result, and any line that is no message. */
export class PlainOutput {
  private readonly lines = new LineSplitter(0, 'utf-8');
  private last?: Message;

  /** Returns the text to print now. */
  push(chunk: Buffer): string {
    return [...this.lines.push(chunk)].map((line) => this.passed(line, '\n')).join('');
  }

  end(): string {
    const rest = [...this.lines.flush()].map((line) => this.passed(line, '')).join('');
    return rest + (this.last ? printed(this.last) : '');
  }

  private passed(line: Line, ending: string): string {
    if ('tooLong' in line) return '';
    const message = parseJson(line.text);
    // A message that a kill cut short is no output either.
    if (!isMessage(message)) return line.text.startsWith('{"') && message === undefined ? '' : line.text + ending;
    if (message.type === 'result') this.last = message;
    return '';
  }
}
