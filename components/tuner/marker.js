// The current point and its guide lines, drawn over a chart: plotly.js is too slow to move them.
import { all, shape } from "./dom.js";

/** @param {number} value @param {number[]} from Rising. @param {number[]} to */
function interpolate(value, from, to) {
  const after = from.findIndex((known) => known >= value);
  if (after <= 0) return to[after ? to.length - 1 : 0];
  return to[after - 1] + ((to[after] - to[after - 1]) * (value - from[after - 1])) / (from[after] - from[after - 1]);
}

export class Marker {
  /** @param {import("./plot.js").Plot} plot @param {{model: import("./types.js").Model}} tuner */
  constructor(plot, tuner) {
    const style = getComputedStyle(plot.frame);
    /** @param {string} name */
    this.colour = (name) => style.getPropertyValue(`--cl-${name}`).trim();
    this.plot = plot;
    this.tuner = tuner;
    /** @type {{text: HTMLElement, x: number, y: number}[]} */
    this.ticks = [];
    /** @type {{left: number, right: number, top: number, bottom: number}[]} */
    this.notes = [];
  }

  /** Measured once a drawing, so that a move needs no layout. */
  findTicks() {
    const corner = this.plot.frame.getBoundingClientRect();
    this.ticks = all(this.plot.graph, ":is(.xtick, .ytick, .y2tick) text").map((text) => {
      const { x, y, width, height } = text.getBoundingClientRect();
      return { text, x: x + width / 2 - corner.left, y: y + height / 2 - corner.top };
    });
    this.notes = all(this.plot.graph, ".annotation text").map((text) => {
      const { left, right, top, bottom } = text.getBoundingClientRect();
      return { left: left - corner.left - 2, right: right - corner.left + 2, top: top - corner.top, bottom: bottom - corner.top };
    });
    this.notes.sort((first, second) => first.left - second.left);
  }

  /** A level line, broken where it would strike through a note. @param {number} from @param {number} to @param {number} y */
  across(from, to, y) {
    const crossed = this.notes.filter(({ left, right, top, bottom }) => top < y && y < bottom && right > from && left < to);
    return `M${from},${y}${crossed.map(({ left, right }) => `H${Math.max(left, from)}M${Math.min(right, to)},${y}`).join("")}H${to}`;
  }

  get layout() {
    return this.plot.figure?.layout;
  }

  get box() {
    const { l, r, t, b } = this.layout.margin;
    return { left: l, right: this.plot.width - r, top: t, bottom: this.plot.height - b };
  }

  /** A value's pixel on an axis, kept inside the plot. @param {string} axis @param {number} value */
  pixel(axis, value) {
    const [low, high] = this.layout[axis].range;
    const along = Math.min(Math.max((value - low) / (high - low), 0), 1);
    const { left, right, top, bottom } = this.box;
    return axis === "xaxis" ? left + along * (right - left) : bottom - along * (bottom - top);
  }

  /** @param {import("./types.js").Row} row @returns {number[]} NaN where the row has no point. */
  locate({ table, index }) {
    const { kind, along, scores, places } = this.layout.meta;
    const [hits, errors, totals] = [table.hits[index], table.errors[index], this.tuner.model.totals];
    const accepted = hits + errors;
    if (!table.thresholds || kind === "none") return [NaN, NaN];
    if (kind === "scores") return [this.pixel("xaxis", interpolate(table.thresholds[index], scores, places)), 0];
    const [x, y] =
      kind === "roc"
        ? [errors / totals.errors, hits / totals.hits]
        : [
            along === "coverage" ? (table.coverage?.[index] ?? accepted / totals.cases) : hits / totals.base,
            kind === "inverted" ? Math.sqrt(errors / accepted) : hits / accepted,
          ];
    return [this.pixel("xaxis", x), this.pixel("yaxis", y)];
  }

  /** The stop under the pointer. Across counts most, so a drag needs no steady hand.
   * @param {import("./types.js").StopTable} table @param {PointerEvent} event */
  nearest(table, event) {
    const corner = this.plot.frame.getBoundingClientRect();
    let [best, least] = [-1, Infinity];
    for (let index = 0; index < table.hits.length; index += 1) {
      const [x, y] = this.locate({ table, index });
      const distance = (x - event.clientX + corner.left) ** 2 + 0.02 * (y - event.clientY + corner.top) ** 2;
      if (distance < least) [best, least] = [index, distance];
    }
    return best;
  }

  /** @param {import("./types.js").Row} row @param {string} name What to call its threshold. */
  draw(row, name) {
    if (!this.layout || !this.plot.width) return;
    const [x, y] = this.locate(row);
    const { kind } = this.layout.meta;
    /** @type {Element[]} */
    let parts = [];
    for (const { text } of this.ticks) text.style.visibility = "";
    if (!Number.isNaN(x + y)) {
      if (kind === "inverted") parts = this.guides(row, x, y, name);
      else if (kind === "scores") parts = [this.guide(`M${x},${this.box.top}V${this.box.bottom}`, "threshold")];
      else parts = [this.dot(x, y, "right")];
    }
    this.plot.overlay.replaceChildren(...parts);
  }

  /** From the error axis to the curve, down to recall, and across to the threshold.
   * @param {import("./types.js").Row} row @param {number} x @param {number} y @param {string} name */
  guides({ table, index }, x, y, name) {
    const { along, scores, places } = this.layout.meta;
    const { left, right, bottom } = this.box;
    const cut = this.pixel("yaxis2", interpolate(table.thresholds?.[index] ?? NaN, scores, places));
    return [
      this.guide(this.across(left, x, y), "wrong"),
      this.guide(`M${x},${Math.min(y, cut)}V${bottom}`, "right"),
      this.guide(this.across(x, right, cut), "threshold"),
      this.dot(x, cut, "threshold"),
      this.dot(x, y, "wrong"),
      this.label(table.texts.error[index], left - 2, y, 1, "wrong"),
      this.label(table.texts[along][index], x, bottom + 12, 0.5, "right"),
      this.label(name, right + 2, cut, 0, "threshold"),
    ];
  }

  /** @param {string} d @param {string} colour */
  guide(d, colour) {
    return shape("path", { d, stroke: this.colour(colour), "stroke-width": 1.5, "stroke-dasharray": "2 3", fill: "none" });
  }

  /** @param {number} cx @param {number} cy @param {string} colour */
  dot(cx, cy, colour) {
    return shape("circle", { cx, cy, r: 6, fill: this.colour(colour), stroke: "white", "stroke-width": 2 });
  }

  /** @param {string} text @param {number} x @param {number} y
   * @param {number} anchor 0 starts at x and 1 ends there. @param {string} colour */
  label(text, x, y, anchor, colour) {
    const width = text.length * 7.2 + 12;
    const start = Math.max(Math.min(x - width * anchor, this.plot.width - width), 0);
    for (const tick of this.ticks) {
      const covered = Math.abs(tick.x - start - width / 2) < width / 2 + 15 && Math.abs(tick.y - y) < 15;
      if (covered) tick.text.style.visibility = "hidden";
    }
    const font = { "font-size": 12, "font-weight": 600, "font-family": this.layout.font.family };
    const group = shape("g", {});
    group.append(
      shape("rect", { x: start, y: y - 10, width, height: 20, rx: 5, fill: this.colour(`${colour}-deep`) }),
      shape("text", { x: start + width / 2, y: y + 4, fill: "white", "text-anchor": "middle", ...font }, text),
    );
    return group;
  }
}
