// The slider, and everything that follows it. A move looks up one row, whatever the file's size.
import { all, one, typedIn, write } from "./dom.js";
import { count, parseNumber } from "./format.js";
import { onDrag } from "./gesture.js";
import { Marker } from "./marker.js";
import { Plot } from "./plot.js";

/** @typedef {import("./types.js").Row} Row */

const THUMB = 16;

export class Tuner {
  /**
   * @param {HTMLElement} root
   * @param {import("./types.js").Model} model
   * @param {object} host
   * @param {(threshold: number) => void} host.onTyped
   * @param {(threshold: number) => void} [host.onRelease]
   * @param {(row: Row) => void} [host.onShow]
   */
  constructor(root, model, host) {
    this.root = root;
    this.model = model;
    this.host = host;
    /** @type {Row} */
    this.row = { table: model.stops, index: 0 };
    this.dragging = false;
    /** What the threshold on show is called. */
    this.name = "";
    /** @type {Record<string, import("./types.js").Figure>} */
    this.figures = {};
    /** @type {HTMLInputElement} */
    this.range = one(root, "#cl-range");
    /** @type {HTMLInputElement} */
    this.typed = one(root, ".cl-typed");
    this.setTyped = typedIn(this.typed, () => this.readTyped());
    this.sentence = one(root, ".cl-sentence");
    this.forms = JSON.parse(this.sentence.dataset.forms);
    this.fields = all(root, "[data-text]");
    this.matrix = all(root, ".cl-matrix tbody tr").map((row) => all(row, "td"));
    this.charts = all(root, ".cl-figure-inverted, .cl-figure-precision").map((figure) => this.chartIn(figure));
    this.listen();
  }

  listen() {
    const { range } = this;
    range.max = String(this.model.stops.hits.length - 1);
    range.oninput = () => this.dragTo(range.valueAsNumber);
    range.onchange = () => this.release();
    // A drag that ends where it began fires no change.
    range.addEventListener("pointerup", () => this.release());
    // The browser's own slider jumps to wherever a finger lands, so on a touch screen base.css lays a cover on it.
    onDrag(
      one(this.root, ".cl-track"),
      (event) => event.target !== range,
      ({ clientX }) => {
        const { left, width } = range.getBoundingClientRect();
        const along = Math.min(Math.max((clientX - left - THUMB / 2) / (width - THUMB), 0), 1);
        this.dragTo(Math.round(along * Number(range.max)));
      },
      () => this.release(),
    );
  }

  readTyped() {
    const { typed } = this;
    const threshold = !typed.value.trim() && "all" in this.forms ? this.model.stops.thresholds[0] : parseNumber(typed.value);
    typed.setCustomValidity(Number.isNaN(threshold) ? "Type a number, such as 0.8." : "");
    if (typed.reportValidity()) this.host.onTyped(threshold);
  }

  /** @param {HTMLElement} figure */
  chartIn(figure) {
    const plot = new Plot(figure, () => {
      marker.findTicks();
      marker.draw(this.row, this.name);
    });
    const marker = new Marker(plot, this);
    const buttons = all(figure, "[data-show]");
    const chart = { plot, marker, showing: figure.dataset.figureName ?? "" };
    for (const button of buttons) {
      button.onclick = () => {
        for (const other of buttons) other.setAttribute("aria-pressed", String(other === button));
        chart.showing = button.dataset.show ?? "";
        figure.dataset.title = button.title;
        plot.show(this.figures[chart.showing]);
      };
    }
    onDrag(
      plot.frame,
      () => plot.width > 0,
      (event) => this.dragTo(marker.nearest(this.model.stops, event)),
      () => this.release(),
    );
    return chart;
  }

  /** @param {Record<string, import("./types.js").Figure>} figures */
  setFigures(figures) {
    Object.assign(this.figures, figures);
    for (const { plot, showing } of this.charts) plot.show(this.figures[showing]);
  }

  /** @param {number} index */
  dragTo(index) {
    if (index < 0) return;
    this.typed.blur(); // a press on a chart leaves the focus where it was
    this.dragging = true;
    this.show({ table: this.model.stops, index });
  }

  release() {
    if (!this.dragging) return;
    this.dragging = false;
    this.host.onRelease?.(this.model.stops.thresholds[this.row.index]);
  }

  /** The stop whose counts are nearest to a row's. @param {Row} row */
  positionOf({ table, index }) {
    const { stops } = this.model;
    if (table === stops) return index;
    const accepted = table.hits[index] + table.errors[index];
    const gaps = stops.hits.map((hits, at) => Math.abs(hits + stops.errors[at] - accepted));
    return gaps.indexOf(Math.min(...gaps));
  }

  /** Where the mode starts with everything accepted, the lowest stop is just a round number under every score.
   * @param {Row} row */
  isNoThreshold({ table, index }) {
    return "all" in this.forms && table.thresholds?.[index] === this.model.stops.thresholds[0];
  }

  /** @param {Row} row */
  show(row) {
    this.row = row;
    const { table, index } = row;
    /** @param {string} template */
    const fill = (template) =>
      template.replace(/\{(\w+)\}/g, (_, field) => table.texts[field]?.[index] ?? this.model.constants[field]);
    const accepted = table.hits[index] + table.errors[index];
    const { stops } = this.model;
    const acceptsAll = "all" in this.forms && accepted > 0 && accepted === stops.hits[0] + stops.errors[0];
    const lead = acceptsAll ? "all" : table.thresholds ? "threshold" : "own";
    write(this.sentence, fill(this.forms[lead][Number(!accepted)]));
    for (const field of this.fields) write(field, fill(field.dataset.text ?? ""));

    const { range } = this;
    range.value = String(this.positionOf(row));
    const text = this.isNoThreshold(row) ? "" : table.texts.threshold[index];
    this.name = text || "none";
    range.setAttribute("aria-valuetext", this.name);
    range.dataset.threshold = table.texts.threshold[index];
    this.setTyped(text);

    this.showMatrix(table.cells[index]);
    for (const { marker } of this.charts) marker.draw(row, this.name);
    this.host.onShow?.(row);
  }

  /** @param {number[]} counts */
  showMatrix(counts) {
    this.matrix.forEach((cells, row) => {
      const own = counts.slice(row * cells.length, (row + 1) * cells.length);
      const support = own.reduce((sum, cases) => sum + cases) || 1;
      cells.forEach((cell, column) => {
        const text = count(own[column]);
        if (cell.dataset.shown === text) return;
        cell.dataset.shown = text;
        write(/** @type {Node} */ (cell.firstChild), text);
        cell.style.setProperty("--cl-depth", String(own[column] && 0.12 + 0.3 * Math.sqrt(own[column] / support)));
      });
    });
  }
}
