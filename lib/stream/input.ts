// The lines that the CLI reads with `--input-format stream-json`.
const line = (message: object): string => `${JSON.stringify(message)}\n`;

export const promptLine = (content: string): string => line({ type: 'user', message: { role: 'user', content } });

export const clearLine = (): string => promptLine('/clear');

export const interruptLine = (id: string): string =>
  line({ type: 'control_request', request_id: `runvigil-${id}`, request: { subtype: 'interrupt' } });
