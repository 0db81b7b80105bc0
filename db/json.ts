/**
 * Holds the type of each JSON column whose value is defined in `lib`. This folder may not import `lib`, so the module
 * that owns a type adds it here with `declare module '@/db/json'`. A column whose type nobody has added does not
 * compile.
 */
// biome-ignore lint/suspicious/noEmptyInterface: Only an interface can be extended from another module.
export interface JsonTypes {}
