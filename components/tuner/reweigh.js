// The same model where positives are another share of the cases: each class's counts, times one factor.
// Ranges would take Python, so there are none.
import { count, fill, fixed, money, percent, typedPercent } from "./format.js";

/** @typedef {import("./types.js").View} View */

const KINDS = ["right", "wrong", "missed", "rest"];

/** @param {number} part @param {number} whole */
function shareText(part, whole) {
  return whole ? percent(Math.min(part / whole, 1)) : "–";
}

/** The three averages of two classes. @param {number[]} cells The matrix, row by row. */
function averageTexts(cells) {
  const width = cells.length / 2;
  const sum = (/** @type {number[]} */ counts) => counts.reduce((all, cases) => all + cases);
  const classes = [0, 1].map((code) => [cells[code * width + code], cells[code] + cells[width + code], sum(cells.slice(code * width, (code + 1) * width))]);
  const rates = (/** @type {number[]} */ [right, said, real]) => [right / said || 0, right / real || 0, (2 * right) / (said + real) || 0];
  const [first, second] = classes.map(rates);
  const mixed = (/** @type {number} */ weight) => first.map((rate, at) => rate * weight + second[at] * (1 - weight));
  const averages = { macro: mixed(0.5), weighted: mixed(classes[0][2] / sum(cells)), micro: rates(classes[0].map((cases, at) => cases + classes[1][at])) };
  return Object.entries(averages).flatMap(([name, [precision, recall, f1]]) => [
    [`${name}_precision`, percent(precision)],
    [`${name}_recall`, percent(recall)],
    [`${name}_f1`, fixed(f1, 3)],
  ]);
}

/** @template {import("./types.js").StopTable} T
 * @param {T} table @param {number[]} factors By class. @param {number} positive
 * @param {import("./types.js").Totals} totals After weighing. @param {number} picture @returns {T} */
function reweighedTable(table, factors, positive, { base, cases }, picture) {
  const hits = table.hits.map((cases) => cases * factors[positive]);
  const errors = table.errors.map((cases) => cases * factors[1 - positive]);
  const cells = table.cells.map((matrix) => matrix.map((cases, at) => cases * factors[Number(at >= matrix.length / 2)]));
  const missed = table.hits.map((_, at) => Math.max(base - hits[at], 0));
  const moneyMissed = table.moneyMissed?.map((amount) => amount * factors[positive]);
  const atStake = (table.moneyAtStake ?? 0) * factors[positive];
  const reviews = hits.map((right, at) => right + errors[at]);
  /** @type {Record<string, string[]>} */
  const texts = { ...table.texts };
  const dots = hits.map((right, at) => {
    const accepted = reviews[at];
    const kinds = [right, errors[at], missed[at], cases - accepted - missed[at]];
    const edges = [0, right, accepted, accepted + missed[at], cases].map((edge) => Math.floor((edge / cases) * picture + 0.5));
    const shown = kinds.map((_, kind) => edges[kind + 1] - edges[kind]);
    const inPicture = (/** @type {number} */ drawn, /** @type {number} */ real) => (real > 1e-9 && !drawn ? "under 1" : count(drawn));
    const own = [
      ["error", shareText(errors[at], accepted)],
      ["precision", shareText(right, accepted)],
      ["coverage", shareText(accepted, cases)],
      ["f1", fixed((2 * right) / (base + accepted), 3)],
      ...Object.entries({ hits: right, errors: errors[at], accepted, left: missed[at] }).map(([name, value]) => [name, count(value)]),
      ...["recall", "error", "coverage", "f1"].map((name) => [`${name}_range`, "no range at this share"]),
      ["picture_accepted", inPicture(edges[2], accepted)],
      ["picture_left", inPicture(picture - edges[2], cases - accepted)],
      ...KINDS.map((name, kind) => [`picture_${name}`, inPicture(shown[kind], kinds[kind])]),
      ...averageTexts(cells[at]),
      ...Object.entries(moneyMissed ? { caught: atStake - moneyMissed[at], missed: moneyMissed[at], at_stake: atStake } : {}).map(
        ([name, amount]) => [`money_${name}`, money(amount)],
      ),
    ];
    for (const [name, text] of own) {
      if (!at) texts[name] = [];
      texts[name][at] = text;
    }
    return shown;
  });
  /** @param {number[][]} steps @param {number[]} by */
  const scaled = (steps, by) => steps.map((step) => step.map((cases, code) => cases * by[code]));
  const { classSteps: steps, support } = table;
  const classSteps = steps && { right: scaled(steps.right, factors), wrong: scaled(steps.wrong, [...factors].reverse()) };
  const amounts = moneyMissed && { moneyMissed, moneyCaught: moneyMissed.map((amount) => atStake - amount), moneyAtStake: atStake };
  return { ...table, hits, errors, cells, missed, ...amounts, reviews, texts, dots, classSteps, support: support && scaled([support], factors)[0] };
}

/** The curves that depend on the share, redrawn from the counts.
 * @param {View["figures"]} figures @param {View["stops"]} stops @param {import("./types.js").Totals} totals @param {object} errorAxis */
function reweighedFigures(figures, { hits, errors, texts }, totals, errorAxis) {
  const rates = hits.map((right, at) => errors[at] / (right + errors[at]));
  const along = { recall: hits.map((right) => right / totals.base), coverage: hits.map((right, at) => (right + errors[at]) / totals.cases) };
  /** @param {any} figure */
  const inverted = ({ data: [, cut, line], layout }) => {
    const x = along[/** @type {"recall" | "coverage"} */ (layout.meta.along)];
    const annotations = layout.annotations.filter((/** @type {any} */ note) => note.name !== "tie");
    return { data: [{ ...cut, x }, { ...line, x, y: rates.map(Math.sqrt), customdata: rates }], layout: { ...layout, annotations, yaxis: errorAxis } };
  };
  const { data, layout } = figures.precision;
  const line = { ...data[1], x: along.recall, y: rates.map((rate) => 1 - rate), text: texts.threshold };
  return {
    ...figures,
    inverted: inverted(figures.inverted),
    by_coverage: inverted(figures.by_coverage),
    precision: { data: [line], layout: { ...layout, shapes: [], annotations: [] } },
  };
}

/** @param {import("./types.js").WhatIf} data @param {number | null} share @returns {View} */
export function viewAt({ views, positiveCode, errorAxis, words }, share) {
  const known = views.find((view) => view.share === share);
  if (known || share === null || positiveCode === null) return known ?? views[0];
  const [view] = views;
  const { cases } = view.totals;
  const totals = { cases, base: cases * share, hits: cases * share, errors: cases * (1 - share) };
  const factors = [totals.errors / view.totals.errors, totals.hits / view.totals.hits];
  if (!positiveCode) factors.reverse();
  const picture = share >= 0.05 ? 100 : share >= 0.005 ? 1000 : 10_000;
  const stops = reweighedTable(view.stops, factors, positiveCode, totals, picture);
  const at_share = fill(words.atShare, { ...view.constants, share: typedPercent(share) });
  return {
    share,
    stops,
    own: view.own && reweighedTable(view.own, factors, positiveCode, totals, picture),
    totals,
    // Python works out the error rate at this share when it checks the decision.
    decisionCounts: view.decisionCounts.map((counts) => Object.fromEntries(Object.entries(counts).filter(([key]) => !key.startsWith("error_rate")))),
    constants: { ...view.constants, at_share, base: count(totals.base), picture: count(picture) },
    figures: reweighedFigures(view.figures, stops, totals, errorAxis),
  };
}
