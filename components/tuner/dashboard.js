// The widget inside Streamlit. Python hears on release, and answers with an exact row.
import { bytesOf, one, save, typedIn, write } from "./dom.js";
import { parseCases, parseNumber } from "./format.js";
import { Plot } from "./plot.js";
import { Tuner } from "./tuner.js";

/** @typedef {(name: string, value: unknown) => void} Send */

/** Outlives the widget, which Streamlit takes down while a new session starts. @type {any} */
const lasting = globalThis;
const STORE = "cutline";

class Dashboard {
  /** @param {HTMLElement} holder @param {string} fixed What no threshold or target changes, as JSON. */
  constructor(holder, fixed) {
    const { html, model, figures } = JSON.parse(fixed);
    holder.innerHTML = html; // rendered by Python, with every text escaped
    this.holder = holder;
    this.fixed = fixed;
    this.moving = "";
    this.pending = "";
    this.shown = "";
    this.session = "";
    this.about = "";
    /** @type {Send} */
    this.send = () => {};
    /** @param {number} threshold */
    this.cutAt = (threshold) => this.ask({ threshold });
    this.tuner = new Tuner(holder, model, {
      onTyped: this.cutAt,
      onRelease: this.cutAt,
      onShow: () => this.markOffers(),
    });
    Object.assign(this.tuner.figures, figures);
    /** @type {HTMLSelectElement} */
    this.goal = one(holder, ".cl-goal select");
    /** @type {HTMLInputElement} */
    this.target = one(holder, ".cl-goal input");
    /** @type {HTMLInputElement} */
    this.volume = one(holder, ".cl-volume");
    this.offers = one(holder, ".cl-offers");
    this.start = one(holder, ".cl-start");
    this.startText = "";
    this.goal.onchange = () => this.ask({ goal: this.goal.value });
    this.setTarget = typedIn(this.target, () => this.askForTarget());
    this.setVolume = typedIn(this.volume, () => this.askForTarget());
  }

  askForTarget() {
    const { goal, target, volume } = this;
    const share = goal.selectedOptions[0].dataset.unit === "%";
    const value = volume.hidden ? parseNumber(share ? target.value.replace(/\s*%?\s*$/, "%") : target.value) : parseCases(target.value);
    const valid = value >= 0 && (!share || value <= 1);
    target.setCustomValidity(valid ? "" : share ? "Type a number from 0 to 100." : "Type a number, 0 or more.");
    volume.setCustomValidity(volume.hidden || parseCases(volume.value) > 0 ? "" : "Type a number above 0.");
    if (!target.reportValidity() || !volume.reportValidity()) return;
    this.ask({ goal: goal.value, value, ...(volume.hidden ? {} : { volume: parseCases(volume.value) }) });
  }

  /** @param {object} request */
  ask(request) {
    this.pending = `${Date.now()}-${Math.random()}`;
    this.holder.dataset.busy = "true";
    lasting.unanswered = { request, session: this.session, about: this.about };
    this.send("request", { ...request, id: this.pending });
  }

  /** @param {any} data */
  update(data) {
    if (!isOwn(data)) return;
    [this.session, this.about] = [data.session, data.about];
    // A request that went to a session which has since ended is made again.
    const { request, session, about } = lasting.unanswered ?? {};
    if (request && session !== data.session && about === data.about) this.ask(request);
    if (data.figures !== this.moving) this.tuner.setFigures(JSON.parse(data.figures));
    this.moving = data.figures;
    // An answer to an older request must not pull the slider back.
    if (this.tuner.dragging || (this.pending && data.answers !== this.pending)) return;
    if (!this.pending && data.state === this.shown) return;
    [this.pending, this.shown, lasting.unanswered] = ["", data.state, undefined];
    const { row, goal, value, volume, advice, offers, start } = JSON.parse(data.state);
    this.goal.value = goal;
    const unit = this.goal.selectedOptions[0].dataset.unit ?? "";
    this.setTarget(value);
    this.setVolume(volume);
    [this.target.hidden, this.volume.hidden] = [value === "", volume === ""];
    write(one(this.holder, ".cl-unit"), unit);
    const box = one(this.holder, ".cl-advice");
    box.dataset.tone = advice.tone;
    write(one(box, "b"), advice.headline);
    write(one(box, "p span"), advice.detail);
    this.offers.replaceChildren(...offers.map((/** @type {any} */ offer) => this.button(offer)));
    write(this.start, start);
    this.startText = row.texts.threshold[0];
    this.tuner.show({ table: row, index: 0 });
    this.holder.dataset.busy = "false";
  }

  /** @param {{label: string, request: object, text: string}} offer */
  button({ label, request, text }) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: label, value: text });
    button.onclick = () => this.ask(request);
    return button;
  }

  markOffers() {
    const { table, index } = this.tuner.row;
    const value = table.texts.threshold[index];
    for (const button of this.offers.children) button.setAttribute("aria-pressed", String(button.value === value));
    this.start.style.visibility = value === this.startText ? "" : "hidden";
  }
}

/** @param {any} holder @param {any} data @param {Send} send */
function showChart(holder, data, send) {
  if (holder.html !== data.html) {
    holder.innerHTML = holder.html = data.html;
    holder.figure = "";
    holder.plot = new Plot(one(holder, ".cl-figure"), () => {
      const { graph, figure } = holder.plot;
      const { rows, columns } = figure.layout.meta ?? {};
      graph.removeAllListeners("plotly_click");
      if (!rows || !data.clickable) return;
      graph.on("plotly_click", (/** @type {any} */ { points: [{ x, y }] }) => holder.send("cell", [rows[y], columns[x]]));
    });
  }
  holder.send = send;
  if (holder.figure !== data.figure) holder.plot.show(JSON.parse(data.figure));
  holder.figure = data.figure;
}

/** After a restart, Streamlit begins a session from the address as it was when the page was opened.
 * @param {any} data */
function isOwn({ session, recalled }) {
  if (session && (recalled || !lasting.session)) lasting.session = session;
  return lasting.session === session;
}

/** The address and the tab's own storage hold what a new session must find again.
 * @param {any} data @param {Send} send */
function keep(data, send) {
  const own = isOwn(data);
  if (own) history.replaceState(history.state, "", location.pathname + (data.query && `?${data.query}`));
  let store = "";
  try {
    if (own) sessionStorage.setItem(STORE, data.store);
    store = sessionStorage.getItem(STORE) ?? "";
  } catch {
    // A browser may forbid storage. Then an upload lasts as long as its session.
  }
  if (!own) send("kept", { query: location.search, store });
}

/** On a phone the sidebar starts closed, so its name and its upload stand above the page too.
 * @param {HTMLElement} holder @param {string} html */
function showMasthead(holder, html) {
  if (holder.firstChild) return;
  holder.innerHTML = html;
  const openSidebar = () => one(document, "[data-testid=stExpandSidebarButton]")?.click();
  one(holder, ".cl-sidebar").onclick = openSidebar;
  one(holder, ".cl-upload").onclick = () => one(document, "[data-testid=stSidebar] input[type=file]").click();
}

/** Streamlit calls this on every rerun, with the same element. @param {any} component */
export default function ({ parentElement, data, setStateValue, setTriggerValue }) {
  const holder = one(parentElement, ".cl-holder");
  if (data.file) {
    if (lasting.downloaded !== data.id) save(data.file, URL.createObjectURL(new Blob([bytesOf(data.content)])));
    lasting.downloaded = data.id;
    return;
  }
  if (data.keeps) {
    keep(data, setTriggerValue);
    return;
  }
  if (data.masthead) {
    showMasthead(holder, data.masthead);
    return;
  }
  if (data.figure) {
    showChart(holder, data, setTriggerValue);
    return;
  }
  if (holder.dashboard?.fixed !== data.fixed) holder.dashboard = new Dashboard(holder, data.fixed);
  holder.dashboard.send = setStateValue;
  holder.dashboard.update(data);
}
