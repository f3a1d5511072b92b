// From the reader's question to a threshold. Only Python calls one safe: that verdict is looked up, never worked out.
import { percent } from "./format.js";

/** @typedef {import("./types.js").Asked} Asked */
/** @typedef {import("./types.js").View} View */
/** @typedef {{hits: number, errors: number, accepted: number, reviews: number, missed: number, money?: number}} Counts */

/** Room for the rounding of sums of weights, as in metrics/searching.py. */
const ROOM = 1 + 1e-12;

/** @param {View} view @param {import("./types.js").Row} row @returns {Counts} */
export function countsAt(view, { table, index }) {
  const [hits, errors] = [table.hits[index], table.errors[index]];
  const accepted = hits + errors;
  // Only flag mode has a row with no threshold, and so without these two.
  return { hits, errors, accepted, reviews: table.reviews?.[index] ?? accepted, missed: table.missed?.[index] ?? view.totals.base - hits, money: table.moneyMissed?.[index] };
}

/** @param {Counts} at @param {import("./types.js").Costs} costs */
export function costOf(at, costs) {
  const misses = at.money === undefined ? costs.miss * at.missed : (costs.miss || 1) * at.money;
  return costs.false_alarm * at.errors + misses + costs.review * at.reviews;
}

/** The limits of metrics/goals.py.
 * @type {Record<string, (at: Counts, totals: import("./types.js").Totals, asked: Asked) => boolean>} */
const LIMITS = {
  max_error: (at, _, { value }) => at.errors <= value * at.accepted * ROOM,
  min_recall: (at, { base }, { value }) => at.hits * ROOM >= value * base,
  min_specificity: (at, { errors }, { value }) => (errors - at.errors) * ROOM >= value * errors,
  min_coverage: (at, { cases }, { value }) => at.accepted * ROOM >= value * cases,
  max_reviews: (at, { cases }, { value, volume }) => at.reviews <= ((value * cases) / (volume ?? cases)) * ROOM,
};

/** What each goal makes the most of, where the ladder has no answer. NaN rules a stop out.
 * @type {Record<string, (at: Counts, totals: import("./types.js").Totals, asked: Asked, flags: boolean) => number>} */
const MERITS = {
  max_error: (at) => at.hits || NaN,
  min_coverage: (at) => -at.errors / at.accepted,
  max_reviews: (at, _, __, flags) => (flags ? at.hits : -at.errors / at.accepted),
  f_beta: (at, { base }, { value }) => at.hits / (value ** 2 * base + at.accepted) || NaN,
  youden: (at, { hits, errors }) => (at.hits ? at.hits / hits - at.errors / errors : NaN),
  cost: (at, _, { costs }) => (costs ? -costOf(at, costs) : NaN),
};

/** @param {View} view @param {import("./types.js").Row} row @param {Asked} asked */
export function meets(view, row, asked) {
  const { table, index } = row;
  if (table.coverage && asked.goal === "min_coverage") return table.coverage[index] >= asked.value;
  if (table.unjudged && asked.goal in LIMITS) {
    if (asked.goal !== "max_error" || table.unjudged[index] || !(table.hits[index] + table.errors[index])) return false;
  }
  return LIMITS[asked.goal]?.(countsAt(view, row), view.totals, asked) ?? true;
}

/** The highest stop with the most merit among those that meet the target, or null.
 * @param {View} view @param {Asked} asked @param {boolean} flags */
export function bestStop(view, asked, flags) {
  let [best, most] = [-1, -Infinity];
  for (let index = view.stops.hits.length - 1; index >= 0; index -= 1) {
    const row = { table: view.stops, index };
    const merit = MERITS[asked.goal]?.(countsAt(view, row), view.totals, asked, flags) ?? NaN;
    if (merit - Math.abs(merit) * 1e-14 > most && meets(view, row, asked)) [best, most] = [index, merit];
  }
  return best < 0 ? null : best;
}

/** @param {import("./types.js").WhatIf} data @param {View} view @param {Asked} asked @returns {import("./types.js").Pick} */
export function recommend(data, view, asked) {
  const { sent, goals, words } = data;
  const goal = goals[asked.goal];
  /** @param {Asked} one */
  const deciding = (one) => JSON.stringify([one.goal, one.value, one.share, one.goal === "cost" && one.costs, goal.unit === "cases" && one.volume]);
  if (deciding(asked) === deciding(sent)) return data.opening.pick;
  const rung = goal.rungs.find(({ value }) => value === asked.value);
  if (rung && (asked.share === null || goal.atAnyShare)) return rung;
  if (!data.hasFairLabels) return data.opening.pick;
  if (asked.goal === "cost" && !asked.costs) return { verdict: "unpriced", why: "", threshold: null };
  const { stops } = view;
  const best = bestStop(view, asked, data.positiveCode !== null);
  if (best !== null) {
    return { verdict: goal.isAssurable ? "unassured" : "best", why: words.otherShare, threshold: stops.thresholds[best] };
  }
  const floor = Math.min(...stops.hits.map((hits, at) => (hits ? stops.errors[at] / (hits + stops.errors[at]) : 1)));
  return { verdict: "unmet", why: asked.goal === "max_error" ? words.floor.replace("{floor}", percent(floor)) : "", threshold: null };
}

/** The decision file, as `Answer.decision` would make it.
 * @param {import("./types.js").WhatIf} data @param {View} view @param {Asked} asked @param {import("./types.js").Row} row
 * @param {{isSafe: boolean, isMet: boolean}} standing */
export function decisionOf(data, view, asked, { table, index }, { isSafe, isMet }) {
  const { goal, value, costs, share } = asked;
  const volume = asked.volume ?? (data.goals[goal].unit === "cases" ? view.totals.cases : null);
  const binds = (isMet || !asked.isSuggestion) && (goal !== "cost" || costs);
  return {
    ...data.decision,
    threshold: table.thresholds?.[index],
    target: binds ? { goal, value, confidence: data.confidence, costs, positive_share: share, volume } : null,
    assured: isSafe,
    counts: view.decisionCounts[index],
    positive_share: share,
    accepted: (table.hits[index] + table.errors[index]) / view.totals.cases,
    // What a check with no labels goes by is known only at the sender's share.
    ...(share === data.sent.share ? {} : { scores: [], independent_cases: null }),
  };
}
