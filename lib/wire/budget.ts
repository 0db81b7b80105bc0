export const BUDGET_CHECK_PATH = '/api/v1/budget-check';

export interface BudgetCheck {
  /** Says why no run may start in the project. It is null if one may. */
  refusal: string | null;
}
