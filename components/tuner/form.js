// The "What if" boxes: they hold the reader's question, and say so whenever it changes.
import { all, one, write } from "./dom.js";
import { count, parseAmount, parseCases, parseNumber, typedPercent } from "./format.js";

/** @typedef {import("./types.js").Asked} Asked */

export class Form {
  /** @param {HTMLElement} root @param {import("./types.js").WhatIf} data @param {(isNewTarget: boolean) => void} onChange */
  constructor(root, data, onChange) {
    this.root = root;
    this.data = data;
    this.asked = data.sent;
    /** @type {Record<string, HTMLInputElement>} */
    this.boxes = Object.fromEntries(all(root, "[name]").map((box) => [box.getAttribute("name"), /** @type {any} */ (box)]));
    this.prices = /** @type {HTMLInputElement[]} */ (all(root, "[data-price]"));
    /** Each goal keeps its own number while another is tried. @type {Record<string, number>} */
    this.values = {};
    for (const [name, box] of Object.entries(this.boxes)) {
      box.oninput = () => {
        const isNewTarget = ["goal", "rung", "limit"].includes(name);
        if (name === "goal") this.showGoal(box.value);
        this.read(isNewTarget);
        onChange(isNewTarget);
      };
    }
    this.reset();
  }

  reset() {
    const { boxes } = this;
    this.asked = this.data.sent;
    const { goal, value, volume, share, costs } = this.asked;
    this.values = { [goal]: value };
    if (boxes.volume) boxes.volume.value = volume === null ? "" : count(volume);
    if (boxes.share) boxes.share.value = share === null ? "" : typedPercent(share).slice(0, -1);
    for (const box of this.prices) box.value = String(costs?.[/** @type {"miss"} */ (box.name)] || "");
    this.showGoal(goal);
    this.complain([]);
  }

  /** @param {string} name */
  showGoal(name) {
    const { goal, rung, limit } = this.boxes;
    const { rungs, unit, usual } = this.data.goals[name];
    const value = this.values[name] ?? usual;
    goal.value = name;
    rung.replaceChildren(...rungs.map((one) => new Option(one.text, String(one.value), false, one.value === value)));
    limit.value = unit === "cases" ? count(value) : String(value);
    [rung.hidden, limit.hidden] = [!rungs.length, unit !== "cases"];
  }

  /** A box that cannot be read leaves its part of the question as it was. @param {boolean} isNewTarget */
  read(isNewTarget) {
    const { boxes, asked } = this;
    /** @type {HTMLInputElement[]} */
    const refused = [];
    /** @param {HTMLInputElement | undefined} box @param {(text: string) => number} parse
     * @param {(value: number) => boolean} isValid @param {number | null} before */
    const number = (box, parse, isValid, before) => {
      if (!box?.value.trim()) return null;
      const value = parse(box.value);
      if (value < 1e15 && isValid(value)) return value;
      refused.push(box);
      return before;
    };
    const goal = boxes.goal.value;
    let value = this.values[goal] ?? this.data.goals[goal].usual;
    if (!boxes.rung.hidden) value = Number(boxes.rung.value);
    if (!boxes.limit.hidden) value = number(boxes.limit, parseCases, (cases) => cases >= 0, value) ?? value;
    this.values[goal] = value;
    const costs = { false_alarm: 0, miss: 0, review: 0 };
    for (const box of this.prices) {
      const name = /** @type {"miss"} */ (box.name);
      costs[name] = number(box, parseAmount, (price) => price >= 0, asked.costs?.[name] ?? 0) ?? 0;
    }
    const percentIn = (/** @type {string} */ text) => parseNumber(text.replace(/\s*%?\s*$/, "%"));
    this.asked = {
      goal,
      value,
      share: number(boxes.share, percentIn, (share) => share > 0 && share < 1, asked.share),
      volume: number(boxes.volume, parseCases, (cases) => cases > 0, asked.volume),
      costs: Object.values(costs).some(Boolean) ? costs : null,
      isSuggestion: asked.isSuggestion && !isNewTarget,
    };
    this.complain(refused);
  }

  /** @param {HTMLInputElement[]} refused */
  complain(refused) {
    for (const box of Object.values(this.boxes)) box.setAttribute("aria-invalid", String(refused.includes(box)));
    write(one(this.root, ".cl-problem"), refused[0]?.dataset.problem ?? "");
  }

  /** @param {string} goal */
  aimAt(goal) {
    this.boxes.goal.value = goal;
    this.boxes.goal.dispatchEvent(new Event("input"));
  }
}
