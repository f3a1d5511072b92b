/**
 * @typedef {object} StopTable One row a threshold, rising. tuner/table.py makes it.
 * @property {number[] | null} thresholds Null for the single row of the file's own predictions.
 * @property {number[]} hits
 * @property {number[]} errors
 * @property {number[][]} cells The confusion matrix, row by row.
 * @property {Record<string, string[]>} texts
 * @property {number[][]} [dots]
 * @property {{right: number[][], wrong: number[][]}} [classSteps] From the highest threshold down.
 * @property {number[]} [support]
 *
 * @typedef {{table: StopTable, index: number}} Row
 * @typedef {{base: number, cases: number, hits: number, errors: number}} Totals
 * @typedef {{data: object[], layout: any}} Figure
 *
 * @typedef {object} Model
 * @property {StopTable & {thresholds: number[]}} stops
 * @property {Totals} totals
 * @property {Record<string, string>} constants
 */
export {};
