// The widget in the shared page, where there is no Python to ask.
import { Brief } from "./brief.js";
import { all, one, shape, unpack, write } from "./dom.js";
import { count, fixed, percent } from "./format.js";
import { installPlotly } from "./library.js";
import { Plot } from "./plot.js";

/** @typedef {import("./types.js").Row} Row */

/** A grid of dots, a colour for each kind of case. One path a kind keeps 10,000 dots cheap.
 * @param {SVGElement} svg @returns {(dots: number[]) => void} */
function pictureIn(svg) {
  const paths = all(svg, "path");
  const dot = shape("pattern", { id: "cl-dot", width: 1, height: 1, patternUnits: "userSpaceOnUse" });
  dot.append(shape("circle", { cx: 0.5, cy: 0.5, r: 0.41, fill: "white" }));
  const mask = shape("mask", { id: "cl-dots" });
  mask.append(shape("rect", { width: "100%", height: "100%", fill: "url(#cl-dot)" }));
  svg.prepend(dot, mask);
  return (dots) => {
    const size = dots.reduce((sum, own) => sum + own);
    const across = { 100: 20, 1000: 50 }[size] ?? 160;
    const box = `0 0 ${across} ${Math.ceil(size / across)}`;
    if (svg.getAttribute("viewBox") !== box) svg.setAttribute("viewBox", box);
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
function showClasses(rows, { table: { classSteps, support, precisions }, index }) {
  if (precisions) for (const row of rows) write(all(row, "td > span")[0], precisions[index][Number(row.dataset.code)]);
  if (!classSteps || !support) return;
  const [right, wrong] = [classSteps.right, classSteps.wrong].map((steps) => runningTotals(steps, index));
  for (const row of rows) {
    const code = Number(row.dataset.code);
    const predicted = right[code] + wrong[code];
    const [precision, recall, f1, cases] = all(row, "td > span");
    write(precision, percent(right[code] / predicted || 0) + (predicted ? "" : "*"));
    write(recall, percent(right[code] / support[code] || 0) + (support[code] ? "" : "*"));
    write(f1, fixed((2 * right[code]) / (predicted + support[code]) || 0, 3));
    write(cases, count(support[code]));
  }
}

async function openPage() {
  const { whatIf, others } = JSON.parse(await unpack(one(document, "#cl-data").textContent));
  document.documentElement.classList.add("cl-live");
  installPlotly(one(document, "#cl-plotly").textContent);
  for (const [at, figure] of all(document, ".cl-figure-other").entries()) new Plot(figure).show(others[at]);
  if (!whatIf) return;

  const drawPicture = pictureIn(one(document, ".cl-picture svg"));
  const firstRows = all(document, ".cl-report [data-code]");
  const more = one(document, ".cl-more-classes");
  const laterRows = more ? all(more, "[data-code]") : [];
  const { tuner } = new Brief(whatIf, (row) => {
    drawPicture(row.table.dots?.[row.index] ?? []);
    showClasses(more?.open ? [...firstRows, ...laterRows] : firstRows, row);
  });
  if (more) more.ontoggle = () => tuner.show(tuner.row);
}

openPage();
