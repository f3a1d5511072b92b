// One case at a time. A key shows the next case at once, and its answer is sent until Python has saved it.

/** @typedef {{row: number, question: string, hint: string, cells: [string, string][]}} Case */
/** @typedef {{at: number, row: number, answer: string}} Move */

/** A browser may refuse storage, which costs only the last defence against a reload.
 * @param {string} key @param {string} [value] */
function stored(key, value) {
  try {
    if (value !== undefined) sessionStorage.setItem(key, value);
    return sessionStorage.getItem(key);
  } catch {
    return null;
  }
}

class Card {
  /** @param {HTMLElement} root @param {string} id */
  constructor(root, id) {
    this.root = root;
    this.id = id;
    /** @type {Move[]} */
    this.unsaved = JSON.parse(stored(`cutline-unsaved-${id}`) || "[]");
    /** @type {any} */
    this.data = null;
    /** @type {(name: string, value: unknown) => void} */
    this.send = () => {};
    this.shown = -1;
    this.clock = Math.max(Date.now(), ...this.unsaved.map((move) => move.at));
    this.listening = new AbortController();
    for (const button of root.querySelectorAll("button")) button.onclick = () => this.move(button.value);
    document.addEventListener("keydown", (event) => this.press(event), { signal: this.listening.signal });
  }

  /** @param {string} selector @returns {any} */
  part(selector) {
    return this.root.querySelector(selector);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (!this.root.isConnected) return this.listening.abort();
    const typing = event.target instanceof Element && event.target.closest("input, textarea, select, [role=dialog]");
    if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    // With a keyboard in another script, the key's place stands for its letter.
    const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : /^Key(.)$/.exec(event.code)?.[1];
    if (letter) this.part(`button[aria-keyshortcuts="${letter}"]`)?.click();
  }

  /** What Python last sent, with the moves that it has yet to hear of. @returns {{ahead: Case[], behind: Case[]}} */
  get place() {
    let { ahead, behind } = this.data;
    for (const { row, answer } of this.unsaved) {
      const own = [...ahead, ...behind].filter((one) => one.row === row).slice(0, 1);
      [ahead, behind] = [ahead, behind].map((cases) => cases.filter((/** @type {Case} */ one) => one.row !== row));
      if (answer === "undo") ahead = [...own, ...ahead];
      else behind = [...behind, ...own];
    }
    return { ahead, behind };
  }

  /** @param {string} answer */
  move(answer) {
    const { ahead, behind } = this.place;
    const own = answer === "undo" ? behind.at(-1) : ahead[0];
    if (!own) return;
    this.clock += 1;
    this.unsaved.push({ at: this.clock, row: own.row, answer });
    this.draw();
    this.tell();
  }

  tell() {
    stored(`cutline-unsaved-${this.id}`, JSON.stringify(this.unsaved));
    if (this.unsaved.length) this.send("moves", { id: this.id, moves: this.unsaved });
  }

  /** @param {any} data */
  update(data) {
    const isNewSession = data.session !== this.data?.session;
    this.data = data;
    this.clock = Math.max(this.clock, data.saved);
    this.unsaved = this.unsaved.filter((move) => move.at > data.saved);
    if (isNewSession) this.tell();
    else stored(`cutline-unsaved-${this.id}`, JSON.stringify(this.unsaved));
    this.draw();
  }

  draw() {
    const { ahead, behind } = this.place;
    const [own] = ahead;
    const waiting = this.unsaved.length > 0;
    this.part(".cl-question").textContent = own?.question ?? (waiting ? "Choosing the next case…" : this.data.end);
    this.part(".cl-stand-in").textContent = own?.hint ?? "";
    this.part(".cl-saved").textContent = waiting ? "Saving…" : behind.length ? "Saved" : "";
    for (const [at, button] of [...this.root.querySelectorAll("button")].entries()) {
      button.disabled = button.value === "undo" ? !behind.length : !own;
      if (button.value !== "undo") button.children[0].textContent = this.data.choices[at];
    }
    Object.assign(this.root.dataset, { row: String(own?.row ?? ""), waiting: String(waiting) });
    if (this.shown === (own?.row ?? -1)) return;
    this.shown = own?.row ?? -1;
    const element = (/** @type {string} */ tag, /** @type {string} */ textContent) =>
      Object.assign(document.createElement(tag), { textContent, dir: "auto" });
    const cells = this.part(".cl-cells");
    cells.replaceChildren(...(own?.cells ?? []).flatMap(([name, text]) => [element("dt", name), element("dd", text)]));
    cells.scrollTop = 0;
  }
}

/** Streamlit calls this on every rerun, with the same element. @param {any} component */
export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".cl-case");
  root.hidden = !data.id;
  if (data.backup !== undefined) {
    // The sample's labels are kept by the tab, and not on the disk.
    const kept = stored("cutline-sample-labels", data.backup ?? undefined);
    if (data.backup === null && kept) setStateValue("backup", kept);
  }
  if (root.card?.id !== data.id) {
    root.card?.listening.abort();
    root.card = data.id ? new Card(root, data.id) : undefined;
  }
  if (!root.card) return;
  root.card.send = setStateValue;
  root.card.update(data);
}
