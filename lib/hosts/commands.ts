// Commands that the dashboard and the terminal offer for pasting.
export const firstRunCommand = (runvigil: string): string =>
  `${runvigil} run -- claude -p "Say hello" --output-format stream-json --verbose`;

export const watchTranscriptsCommand = (runvigil: string): string => `${runvigil} watch`;
