/**
 * @typedef {object} StopTable One row a threshold, rising. tuner/table.py makes it.
 * @property {number[] | null} thresholds Null for the single row of the file's own predictions.
 * @property {number[]} hits
 * @property {number[]} errors
 * @property {number[][]} cells The confusion matrix, row by row.
 * @property {Record<string, string[]>} texts
 * @property {number[]} [coverage] Where it counts unlabelled cases too.
 * @property {string[][]} [precisions] By class, where nothing else of a class is known.
 * @property {number[][]} [dots]
 * @property {{right: number[][], wrong: number[][]}} [classSteps] From the highest threshold down.
 * @property {number[]} [support]
 * @property {boolean[]} [unjudged] Where the labels are no fair sample: the stops that they say nothing of.
 * @property {number[]} [reviews] Cases that a person sees.
 * @property {number[]} [missed] Cases that end without their true class.
 * @property {number[]} [moneyMissed] Their amounts, where cases have any.
 * @property {number[]} [moneyCaught]
 * @property {number} [moneyAtStake]
 *
 * @typedef {{table: StopTable, index: number}} Row
 * @typedef {{base: number, cases: number, hits: number, errors: number}} Totals
 * @typedef {{data: object[], layout: any}} Figure
 *
 * @typedef {object} Model
 * @property {StopTable & {thresholds: number[]}} stops
 * @property {Totals} totals
 * @property {Record<string, string>} constants
 *
 * @typedef {Model & {share: number | null, own: StopTable | null, decisionCounts: Record<string, number>[], figures: Record<string, Figure>}} View
 *   The shared page's model at one share of positives. Null is the file's own.
 * @typedef {{false_alarm: number, miss: number, review: number}} Costs
 * @typedef {{goal: string, value: number, share: number | null, volume: number | null, costs: Costs | null, isSuggestion: boolean}} Asked
 * @typedef {{verdict: string, why: string, threshold: number | null}} Pick
 *
 * @typedef {object} Goal
 * @property {string} does
 * @property {string} unit
 * @property {number} usual
 * @property {boolean} isAssurable
 * @property {boolean} atAnyShare Whether its rungs hold at another share of positives.
 * @property {(Pick & {value: number, text: string})[]} rungs
 *
 * @typedef {object} WhatIf export/what_if.py makes it.
 * @property {View[]} views The file's own share comes first.
 * @property {number[] | null} scores Every score, where the stops hold them all.
 * @property {boolean} hasFairLabels Without them, only the ladder has answers, and no workload is known.
 * @property {number | null} positiveCode
 * @property {Record<string, Goal>} goals
 * @property {Asked} sent
 * @property {{origin: string, threshold: number | null, pick: Pick}} opening
 * @property {number} confidence
 * @property {object} decision
 * @property {object} errorAxis From none to all.
 * @property {[any[], any]} zone The shapes and the label of the tolerated errors.
 * @property {any} words
 */
export {};
