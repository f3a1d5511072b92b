// The widget in the shared page, where there is no Python to ask.
import { all, one, shape, unpack, write } from "./dom.js";
import { fixed, percent } from "./format.js";
import { installPlotly } from "./library.js";
import { Plot } from "./plot.js";
import { Tuner } from "./tuner.js";

/** @typedef {import("./types.js").Row} Row */

/** A grid of dots, a colour for each kind of case. One path a kind keeps 10,000 dots cheap.
 * @param {SVGElement} svg @returns {(dots: number[]) => void} */
function pictureIn(svg) {
  const across = Number(svg.dataset.across);
  const paths = all(svg, "path");
  const dot = shape("pattern", { id: "cl-dot", width: 1, height: 1, patternUnits: "userSpaceOnUse" });
  dot.append(shape("circle", { cx: 0.5, cy: 0.5, r: 0.41, fill: "white" }));
  const mask = shape("mask", { id: "cl-dots" });
  mask.append(shape("rect", { width: "100%", height: "100%", fill: "url(#cl-dot)" }));
  svg.prepend(dot, mask);
  return (dots) => {
    let at = 0;
    paths.forEach((path, kind) => {
      let outline = "";
      for (const end = at + dots[kind]; at < end; ) {
        const run = Math.min(end - at, across - (at % across));
        outline += `M${at % across},${Math.floor(at / across)}h${run}v1h${-run}z`;
        at += run;
      }
      path.setAttribute("d", outline);
    });
  };
}

/** @type {WeakMap<number[][], number[][]>} */
const summed = new WeakMap();

/** @param {number[][]} steps From the highest threshold down. @param {number} index */
function runningTotals(steps, index) {
  if (!summed.has(steps)) {
    let totals = steps[0].map(() => 0);
    summed.set(steps, steps.map((step) => (totals = totals.map((sum, at) => sum + step[at]))).reverse());
  }
  return summed.get(steps)?.[index] ?? [];
}

/** @param {HTMLElement[]} rows @param {Row} row */
function showClasses(rows, { table: { classSteps, support }, index }) {
  if (!classSteps || !support) return;
  const [right, wrong] = [classSteps.right, classSteps.wrong].map((steps) => runningTotals(steps, index));
  for (const row of rows) {
    const code = Number(row.dataset.code);
    const predicted = right[code] + wrong[code];
    const [precision, recall, f1] = all(row, "td > span");
    write(precision, percent(right[code] / predicted || 0) + (predicted ? "" : "*"));
    write(recall, percent(right[code] / support[code] || 0) + (support[code] ? "" : "*"));
    write(f1, fixed((2 * right[code]) / (predicted + support[code]) || 0, 3));
  }
}

async function openPage() {
  document.documentElement.classList.add("cl-live");
  const { model, scores, own, home, recommended, figures, others } = JSON.parse(await unpack(one(document, "#cl-data").textContent));
  installPlotly(one(document, "#cl-plotly").textContent);
  for (const [at, figure] of all(document, ".cl-figure-other").entries()) new Plot(figure).show(others[at]);
  if (!model) return;

  const { stops } = model;
  /** @param {number | null} index @returns {Row} */
  const rowAt = (index) => (index === null ? { table: own, index: 0 } : { table: stops, index });
  const drawPicture = pictureIn(one(document, ".cl-picture svg"));
  const firstRows = all(document, ".cl-report [data-code]");
  const more = one(document, ".cl-more-classes");
  const laterRows = more ? all(more, "[data-code]") : [];
  const tuner = new Tuner(document.body, model, {
    onTyped(threshold) {
      const found = (scores ?? stops.thresholds).findIndex((/** @type {number} */ cut) => cut >= threshold);
      const index = found < 0 ? stops.hits.length - 1 : found;
      // With every score on the page, the stop has the typed threshold's own counts. Else show the stop's.
      const table = scores ? { ...stops, thresholds: [...stops.thresholds], texts: { ...stops.texts, threshold: [...stops.texts.threshold] } } : stops;
      if (scores) [table.thresholds[index], table.texts.threshold[index]] = [threshold, String(threshold)];
      tuner.show({ table, index });
    },
    onShow(row) {
      drawPicture(row.table.dots?.[row.index] ?? []);
      showClasses(more?.open ? [...firstRows, ...laterRows] : firstRows, row);
      document.body.dataset.moved = String((row.table.thresholds ? row.index : null) !== home);
    },
  });
  if (more) more.ontoggle = () => tuner.show(tuner.row);
  one(document, ".cl-back").onclick = () => tuner.show(rowAt(home));
  const offer = one(document, ".cl-try");
  if (offer) offer.onclick = () => tuner.show(rowAt(recommended));
  tuner.setFigures(figures);
  tuner.show(rowAt(home));
}

openPage();
