/** Colour means state and nothing else, and always comes with a word or an icon. */
export type Tone = 'active' | 'good' | 'caution' | 'bad' | 'neutral';

export const TONE_TEXT: Record<Tone, string> = {
  active: 'text-active',
  good: 'text-good',
  caution: 'text-caution',
  bad: 'text-bad',
  neutral: 'text-faint',
};
