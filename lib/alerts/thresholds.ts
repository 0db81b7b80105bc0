/** A number that users can set on a rule. The settings form and the API's validation are built from it. */
export interface Threshold {
  label: string;
  unit: string;
  default: number;
  min: number;
  max: number;
}

export const seconds = (label: string, value: number, min = 1): Threshold => ({
  label,
  unit: 's',
  default: value,
  min,
  max: 7 * 86_400,
});

export const dollars = (label: string, value: number): Threshold => ({
  label,
  unit: '$',
  default: value,
  min: 0.001,
  max: 1e6,
});

export const percent = (label: string, value: number, unit = '%'): Threshold => ({
  label,
  unit,
  default: value,
  min: 1,
  max: 100,
});

export const closeAfterSeconds = seconds('Close after no recurrence for', 3600);
