// One chart: drawn by plotly.js, redrawn when its box changes, and saved as a picture.
import { all, one, save, shape } from "./dom.js";
import { plotly } from "./library.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false, doubleClick: false, showTips: false };
const TITLE_ROOM = 34;
/** Under this width, a figure's notes take their shorter texts. */
const NARROW = 480;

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
    const layout = { ...structuredClone(this.figure.layout), width, height };
    if (width < NARROW) for (const note of layout.annotations ?? []) Object.assign(note, layout.meta?.narrow?.[note.name]);
    await library.react(this.graph, this.figure.data, layout, CONFIG);
    // With a view box, the drawing can scale to paper, where there is no time to draw again.
    for (const svg of all(this.frame, ".main-svg, .cl-overlay")) svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.frame.style.setProperty("--cl-shape", `${width} / ${height}`);
    this.frame.dataset.drawn = "true";
    this.onDrawn();
  }

  /** A picture travels without the page, so it carries its title. @param {string | undefined} kind */
  async save(kind) {
    const { width } = this;
    const height = this.height + TITLE_ROOM;
    const title = this.root.dataset.title ?? "";
    const address = await (await plotly()).toImage(this.graph, { format: "svg", width, height: this.height });
    const chart = new DOMParser().parseFromString(decodeURIComponent(address.slice(address.indexOf(",") + 1)), "image/svg+xml").documentElement;
    chart.append(...[...this.overlay.children].map((mark) => mark.cloneNode(true)));
    chart.setAttribute("y", String(TITLE_ROOM));
    const size = Math.min(16, ((width - 16) * 1.7) / title.length);
    const font = { "font-size": size, "font-weight": 600, "font-family": this.figure?.layout.font.family, fill: "#1d2127" };
    const sheet = shape("svg", { width, height, viewBox: `0 0 ${width} ${height}` });
    sheet.append(shape("rect", { width, height, fill: "white" }), shape("text", { x: 8, y: 22, ...font }, title), chart);
    let picture = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(sheet))}`;
    if (kind === "png") {
      const image = new Image();
      image.src = picture;
      await image.decode();
      const canvas = Object.assign(document.createElement("canvas"), { width: width * 2, height: height * 2 });
      canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
      picture = canvas.toDataURL();
    }
    const name = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["chart"];
    save(`cutline-${name.join("-").slice(0, 60)}.${kind}`, picture);
  }
}
