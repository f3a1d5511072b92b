// One chart: drawn by plotly.js, redrawn when its box changes, and saved as a picture.
import { all, one, save } from "./dom.js";
import { plotly } from "./library.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false, doubleClick: false, showTips: false };

export class Plot {
  /** @param {HTMLElement} root A `.cl-figure`. @param {() => void} [onDrawn] */
  constructor(root, onDrawn = () => {}) {
    this.root = root;
    this.onDrawn = onDrawn;
    /** @type {HTMLElement} */
    this.frame = one(root, ".cl-frame");
    this.graph = one(root, ".cl-plot");
    /** @type {SVGElement} */
    this.overlay = one(root, ".cl-overlay");
    /** @type {import("./types.js").Figure | null} */
    this.figure = null;
    this.width = 0;
    this.height = 0;
    this.watcher = new ResizeObserver(() => {
      if (this.frame.clientWidth !== this.width || this.frame.clientHeight !== this.height) this.draw();
    });
    this.watcher.observe(this.frame);
    for (const button of all(root, "[data-save]")) button.onclick = () => this.save(button.dataset.save);
  }

  /** @param {import("./types.js").Figure} figure */
  show(figure) {
    if (figure === this.figure) return;
    this.figure = figure;
    if (figure.layout.height) this.frame.style.height = `${figure.layout.height}px`;
    this.draw();
  }

  async draw() {
    const library = await plotly();
    if (!this.frame.isConnected) {
      library.purge(this.graph);
      this.watcher.disconnect();
    }
    const { clientWidth: width, clientHeight: height } = this.frame;
    if (!this.figure || !width || matchMedia("print").matches) return;
    Object.assign(this, { width, height });
    // plotly.js writes into the layout that it is given.
    await library.react(this.graph, this.figure.data, { ...structuredClone(this.figure.layout), width, height }, CONFIG);
    // With a view box, the drawing can scale to paper, where there is no time to draw again.
    for (const svg of all(this.frame, ".main-svg, .cl-overlay")) svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.frame.style.setProperty("--cl-shape", `${width} / ${height}`);
    this.frame.dataset.drawn = "true";
    this.onDrawn();
  }

  /** @param {string | undefined} kind */
  async save(kind) {
    const { width, height } = this;
    const address = await (await plotly()).toImage(this.graph, { format: "svg", width, height });
    const drawing = decodeURIComponent(address.slice(address.indexOf(",") + 1))
      .replace(/>/, `><rect width="${width}" height="${height}" fill="white"/>`)
      .replace(/<\/svg>$/, () => `${this.overlay.innerHTML}</svg>`);
    let picture = `data:image/svg+xml,${encodeURIComponent(drawing)}`;
    if (kind === "png") {
      const image = new Image();
      image.src = picture;
      await image.decode();
      const canvas = Object.assign(document.createElement("canvas"), { width: width * 2, height: height * 2 });
      canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
      picture = canvas.toDataURL();
    }
    save(`cutline-${this.root.dataset.figureName}.${kind}`, picture);
  }
}
