// The top of the shared page: the recommendation, what it buys, and the reader's choice to take away.
import { bestStop, costOf, countsAt, decisionOf, meets, recommend } from "./choice.js";
import { all, one, save, write } from "./dom.js";
import { Form } from "./form.js";
import { about, count, fill, money, typedPercent } from "./format.js";
import { viewAt } from "./reweigh.js";
import { Tuner } from "./tuner.js";

/** @typedef {import("./types.js").Row} Row */

/** @param {string} template @param {Row} row @param {number} scale */
function amountsText(template, { table: { moneyCaught, moneyMissed, moneyAtStake = 0, texts }, index }, scale) {
  if (!moneyCaught || !moneyMissed) return "";
  const sums = { money_caught: moneyCaught[index], money_missed: moneyMissed[index], money_at_stake: moneyAtStake };
  const scaled = Object.entries(sums).map(([name, amount]) => [name, money(Math.max(amount, 0) * scale)]);
  return fill(template, { ...Object.fromEntries(scaled), money_share: texts.money_share[index] });
}

export class Brief {
  /** @param {import("./types.js").WhatIf} data @param {(row: Row) => void} onShow */
  constructor(data, onShow) {
    this.data = data;
    this.root = one(document, ".cl-brief");
    this.form = new Form(one(document, ".cl-ask"), data, (isNewTarget) => this.answer(isNewTarget || this.isAtPick));
    this.view = viewAt(data, data.sent.share);
    this.pick = data.opening.pick;
    /** Whether the reader has been shown the recommended threshold, and so can go "back" to it. */
    this.hasFollowed = data.opening.origin === "recommended";
    /** @type {number | null} */
    this.cheapest = null;
    this.outcomes = all(this.root, "[data-outcome]");
    this.tuner = new Tuner(document.body, this.view, {
      onTyped: (threshold) => this.goTo(threshold),
      onShow: (row) => {
        this.show(row);
        onShow(row);
      },
    });
    this.tuner.row = this.rowAt(data.opening.threshold);
    this.listen();
    this.keepStill();
    this.answer(false);
  }

  listen() {
    one(this.root, ".cl-back").onclick = () => this.answer(true);
    one(this.root, ".cl-cheapest").onclick = () => this.form.aimAt("cost");
    one(this.root, ".cl-reset").onclick = () => {
      this.form.reset();
      this.tuner.row = this.rowAt(this.data.opening.threshold);
      this.hasFollowed = this.data.opening.origin === "recommended";
      this.answer(false);
    };
    const file = () => `${JSON.stringify(decisionOf(this.data, this.view, this.form.asked, this.tuner.row, this.standing), null, 2)}\n`;
    one(document, ".cl-copy-sentence").onclick = () => this.copy(one(document, ".cl-choice").textContent);
    one(document, ".cl-copy-decision").onclick = () => this.copy(file());
    one(document, ".cl-save-decision").onclick = () => save("cutline-decision.json", URL.createObjectURL(new Blob([file()])));
  }

  /** Words above may grow or shrink. The slider in the hand, or the box being typed in, stays where it is. */
  keepStill() {
    const anchors = all(this.root, ".cl-slider, .cl-target");
    const tops = () => anchors.map((anchor) => anchor.getBoundingClientRect().top + scrollY);
    let before = tops();
    const watcher = new ResizeObserver(() => {
      const now = tops();
      const isTypingBelow = this.form.root.contains(document.activeElement) && this.root.getBoundingClientRect().top < 0;
      const held = this.tuner.dragging ? 0 : 1;
      if (this.tuner.dragging || isTypingBelow) scrollBy(0, now[held] - before[held]);
      before = now;
    });
    for (const part of all(this.root, ".cl-verdict, .cl-sentence, .cl-buys, .cl-echo")) watcher.observe(part);
  }

  /** The text is shown too, since a mail app or a notebook may keep the page from the clipboard. @param {string} text */
  async copy(text) {
    const [box, status] = [one(document, ".cl-copied"), one(document, ".cl-copy-status")];
    Object.assign(box, { value: text, hidden: false }).select();
    try {
      await navigator.clipboard.writeText(text);
      write(status, "Copied.");
    } catch {
      write(status, "Copy the selected text.");
    }
  }

  get threshold() {
    const { table, index } = this.tuner.row;
    return table.thresholds?.[index] ?? null;
  }

  get isAtPick() {
    return this.pick.threshold === null ? !this.form.asked.isSuggestion : this.threshold === this.pick.threshold;
  }

  get standing() {
    const isSafe = this.pick.verdict === "safe" && this.threshold === this.pick.threshold;
    return { isSafe, isMet: meets(this.view, this.tuner.row, this.form.asked) };
  }

  /** With every score on the page, any threshold has its own counts. Otherwise it moves up to the next stop.
   * @param {number | null} threshold @returns {Row} */
  rowAt(threshold) {
    const { stops, own } = this.view;
    if (threshold === null) return { table: own ?? stops, index: 0 };
    const next = stops.thresholds.findIndex((cut) => cut >= threshold);
    const last = stops.hits.length - 1;
    const { scores } = this.data;
    if (!scores || stops.thresholds[next] === threshold) return { table: stops, index: next < 0 ? last : next };
    const lowest = scores.find((score) => score >= threshold) ?? Infinity;
    const index = stops.thresholds.filter((cut) => cut <= lowest).length - 1;
    const table = { ...stops, thresholds: [...stops.thresholds], texts: { ...stops.texts, threshold: [...stops.texts.threshold] } };
    [table.thresholds[index], table.texts.threshold[index]] = [threshold, String(threshold)];
    return { table, index };
  }

  /** @param {number | null} threshold */
  goTo(threshold) {
    this.tuner.show(this.rowAt(threshold));
  }

  /** The question has changed. @param {boolean} follows Whether the slider goes to what it recommends. */
  answer(follows) {
    const { asked } = this.form;
    const shown = this.threshold;
    if (asked.share !== this.view.share) this.view = viewAt(this.data, asked.share);
    this.pick = recommend(this.data, this.view, asked);
    this.cheapest = bestStop(this.view, { ...asked, goal: "cost" }, true);
    this.hasFollowed ||= follows;
    this.tuner.model = this.view;
    this.tuner.setFigures(this.withZone(asked.goal === "max_error" ? asked.value : null));
    this.goTo(follows ? (this.pick.threshold ?? shown) : shown);
  }

  /** The charts, with the band of errors that the target tolerates. @param {number | null} limit */
  withZone(limit) {
    const { figures } = this.view;
    if (limit === null) return figures;
    const [[zone, rule], label] = this.data.zone;
    /** @param {import("./types.js").Figure} figure */
    const marked = ({ data, layout }) => {
      const y = Math.min(Math.sqrt(limit), layout.yaxis.range[1]);
      const note = { ...label, y, yanchor: y < layout.yaxis.range[1] * 0.85 ? "bottom" : "top", text: fill(label.text, { limit: typedPercent(limit) }) };
      const shapes = [{ ...zone, y1: y }, ...(y < layout.yaxis.range[1] ? [{ ...rule, y0: y, y1: y }] : [])];
      const isHigh = y > layout.yaxis.range[1] * 0.55;
      const notes = layout.annotations.map((/** @type {any} */ one) => (one.name === "tie" && isHigh ? { ...one, y: 0.15 } : one));
      return { data, layout: { ...layout, shapes, annotations: [...notes, note] } };
    };
    return { ...figures, inverted: marked(figures.inverted), by_coverage: marked(figures.by_coverage) };
  }

  /** @param {Row} row */
  show(row) {
    const { data, pick, view, root, threshold } = this;
    const { words, opening } = data;
    const { asked } = this.form;
    const goal = data.goals[asked.goal];
    const volume = count(asked.volume ?? view.totals.cases);
    const amount = { share: typedPercent(asked.value), cases: fill(words.ofVolume, { value: count(asked.value), volume, cases: words.cases }) }[goal.unit];
    const pickRow = this.rowAt(pick.threshold);
    const [picked, picksAll] = [{ threshold: pickRow.table.texts.threshold[pickRow.index] }, this.tuner.isNoThreshold(pickRow)];
    const values = {
      ...view.constants,
      volume,
      cases: words.cases,
      threshold: row.table.texts.threshold[row.index],
      recommended: picksAll ? words.noThreshold : fill(words.threshold, picked),
      does: fill(goal.does, { ...view.constants, value: amount ?? String(asked.value) }),
      why: pick.why,
      confidence: words.confidence,
    };
    const verdict = words.verdicts[pick.verdict];
    const isAtPick = threshold !== null && threshold === pick.threshold;
    const isAsSent = threshold === opening.threshold;
    const origin = isAtPick ? "recommended" : isAsSent && opening.origin !== "recommended" ? opening.origin : "moved";
    // With no threshold to recommend, that is the news, unless the sender chose one regardless.
    const leads = isAtPick || (pick.threshold === null && !asked.isSuggestion && !(origin === "proposed" && pick === opening.pick));
    const misses = !this.standing.isMet && !asked.isSuggestion && pick.threshold !== null;
    const card = one(root, ".cl-verdict");
    card.dataset.tone = leads ? verdict.tone : misses ? "unsure" : "plain";
    const headline = fill((leads && verdict.headline) || words.headlines[isAtPick && picksAll ? "everything" : origin], values);
    const detail = fill(leads ? verdict.detail : `${misses ? words.misses : ""} ${verdict.aside}`, values).trim();
    write(one(card, "h2"), headline);
    write(one(card, "p"), asked.isSuggestion ? `${detail} ${words.suggestion}` : detail);
    for (const pill of all(root, ".cl-badge")) write(pill, leads ? verdict.badge : "");
    const back = one(root, ".cl-back");
    back.hidden = isAtPick || pick.threshold === null;
    write(back, this.hasFollowed ? words.back : picksAll ? words.useAll : fill(words.use, picked));
    one(root, ".cl-reset").hidden = isAsSent && JSON.stringify(asked) === JSON.stringify(data.sent);
    const echo = one(root, ".cl-echo");
    echo.dataset.tone = card.dataset.tone;
    write(one(echo, "b"), headline);
    document.body.dataset.moved = String(!isAsSent || asked.share !== data.sent.share);

    const buys = data.hasFairLabels ? this.showOutcomes(row, values) : [];
    const badge = isAtPick && verdict.badge ? ` (${verdict.badge.toLowerCase()})` : "";
    const chosen = fill(threshold === null ? words.chosenOwn : this.tuner.isNoThreshold(row) ? words.chosenAll : words.chosen, { ...values, badge });
    const judged = pick.threshold === null && leads ? `${headline} ${detail}` : detail;
    write(one(document, ".cl-choice"), [chosen, asked.isSuggestion && !leads ? "" : judged.trim(), ...buys].filter(Boolean).join(" "));
    for (const button of all(document, ".cl-copy-decision, .cl-save-decision")) button.hidden = threshold === null;
    one(document, ".cl-copied").hidden = true;
    write(one(document, ".cl-copy-status"), "");
  }

  /** The workload and the money, at the reader's volume.
   * @param {Row} row @param {Record<string, string>} values @returns {string[]} The same as sentences. */
  showOutcomes(row, values) {
    const { view, root, cheapest } = this;
    const { words } = this.data;
    const { volume, costs, goal } = this.form.asked;
    const scale = (volume ?? view.totals.cases) / view.totals.cases;
    const at = countsAt(view, row);
    const outcomes = this.outcomes.map((figure) => {
      write(figure, about(at[/** @type {"hits"} */ (figure.dataset.outcome)] * scale));
      return `${figure.textContent} ${figure.nextElementSibling?.textContent}`;
    });
    write(one(root, ".cl-volume"), values.volume);
    const sentences = [fill(words.forecast, { ...values, outcomes: new Intl.ListFormat("en-GB").format(outcomes) })];
    const amounts = one(root, ".cl-amounts");
    if (amounts) write(amounts, amountsText(words.money, row, scale));
    sentences.push(...all(root, ".cl-amounts, .cl-wholes").map((line) => line.textContent ?? ""));
    const [bill, offer] = [one(root, ".cl-bill"), one(root, ".cl-cheapest")];
    let echo = outcomes[this.outcomes.findIndex((figure) => figure.dataset.outcome === "reviews")];
    // The file's own predictions are no stop, so their amounts are not on the page.
    const isPriced = costs && cheapest !== null && (!amounts || at.money !== undefined);
    bill.hidden = offer.hidden = !isPriced;
    if (isPriced) {
      /** @param {number} index */
      const costAt = (index) => costOf(countsAt(view, { table: view.stops, index }), costs) * scale;
      const [cost, nothing, least] = [costOf(at, costs) * scale, costAt(view.stops.hits.length - 1), costAt(cheapest)];
      const change = fill(cost <= nothing ? words.saves : words.loses, { saving: money(Math.abs(nothing - cost)), nothing: words.nothing });
      write(one(bill, "b"), money(cost));
      write(one(bill, "span"), change);
      offer.hidden = goal === "cost" || money(least) === money(cost);
      write(offer, fill(words.cheapest, { cheapest: view.stops.texts.threshold[cheapest], least: money(least) }));
      const priced = this.form.prices.map((box) => [box.labels?.[0].textContent?.trim().toLowerCase(), costs[/** @type {"miss"} */ (box.name)] || Number(box.placeholder)]);
      const prices = priced.filter(([, price]) => price).map((pair) => pair.join(" ")).join(", ");
      sentences.push(fill(words.bill, { cost: money(cost), change, prices }));
      echo += ` · costs ${money(cost)}`;
    }
    write(one(root, ".cl-echo small"), echo);
    return sentences;
  }
}
