// @ts-nocheck
// A tree in a frame: folded to fit, and, where it is movable, zoomed, panned and unfolded by hand.
import { put, svg } from "../dom.js";
import { download, draw } from "./draw.js";
import { climbable, fold, layout } from "./layout.js";
import { allNodes, ancestors, link, nodeAt, wordsOf } from "./nodes.js";

/** @typedef {import("./nodes.js").Node} Node */
/** @typedef {import("./nodes.js").Outline} Outline */

const MARGIN = 16;
const HEADROOM = 44; // above the top node, for the trail of its ancestors
const FOLD_SCALE = 0.88; // rather than draw smaller than this, fold

export class TreeView {
  /** @type {Node[]} */
  selected = [];
  /** @type {((node: Node, event: PointerEvent) => void) | null} */
  onPick = null;
  /** @type {((node: Node, target: Node) => void) | null} */
  onDrag = null;

  /**
   * @param {HTMLElement} frame
   * @param {boolean} movable
   */
  constructor(frame, movable = false) {
    this.frame = frame;
    this.movable = movable;
    this.svg = svg("svg", { class: movable ? "tree movable" : "tree", role: "img" });
    if (!movable) return;
    this.svg.addEventListener("pointerdown", (event) => this.#grab(event));
    this.svg.addEventListener("wheel", (event) => (event.preventDefault(), this.zoom(Math.exp(-event.deltaY / 600))));
    new ResizeObserver(() => this.svg.isConnected && this.#refit()).observe(frame);
  }

  /**
   * @param {Outline} outline
   * @param {number[] | null} path the flagged node
   * @param {number[]} [focus] where to open the tree, if not at the flagged and marked nodes
   */
  show(outline, path, focus) {
    this.root = link(outline);
    this.flagged = path && nodeAt(this.root, path);
    this.selected = [];
    this.whole = false;
    const wanted = [focus ? nodeAt(this.root, focus) : this.flagged, ...allNodes(this.root).filter((node) => node.marked)];
    this.focus = wanted.filter(Boolean).slice(0, 12);
    if (!this.focus.length) this.focus = [this.root.children[0]];
    this.svg.setAttribute("aria-label", wordsOf(this.root).join(" ") || "∅");
    put(this.frame, this.svg);
    this.#refit();
  }

  toggleWhole() {
    this.whole = !this.whole;
    this.#refit();
  }

  /** Select nodes, and make sure that they can be seen. @param {Node[]} nodes */
  select(nodes) {
    this.selected = nodes;
    if (nodes.every((node) => this.boxes.has(node))) this.#draw();
    else {
      this.focus = [nodes[0]];
      this.#refit();
    }
    const box = this.boxes.get(nodes[0]);
    if (box && Math.abs(box.x - this.centre.x) * this.scale > this.frame.clientWidth / 2 - 30) this.centre.x = box.x;
    this.#aim();
  }

  /** @param {number} factor */
  zoom(factor) {
    this.scale = Math.min(3, Math.max(0.1, this.scale * factor));
    this.#aim();
  }

  download() {
    download(this.svg.firstChild);
  }

  #refit() {
    const { clientWidth, clientHeight } = this.frame;
    const least = this.movable ? FOLD_SCALE : 0.8;
    const top = climbable(this.root.children[0]) ? this.root : this.root.children[0];
    this.folding = this.whole
      ? { top, open: new Set(allNodes(this.root)) }
      : fold(this.focus, clientWidth / least - 2 * MARGIN, clientHeight / least - HEADROOM - MARGIN);
    this.#fit();
  }

  #fit() {
    const { width, height } = this.#draw();
    const { clientWidth, clientHeight } = this.frame;
    const head = this.movable || climbable(this.folding.top) ? HEADROOM : MARGIN;
    const fitting = Math.min(clientWidth / (width + 2 * MARGIN), clientHeight / (height + head));
    this.scale = Math.max(this.movable && !this.whole ? 0.8 : 0.05, Math.min(this.movable ? 1.25 : 1, fitting));
    const spare = Math.max(0, width + 2 * MARGIN - clientWidth / this.scale) / 2;
    const x = this.boxes.get(this.focus[0])?.x ?? width / 2;
    this.centre = { x: Math.min(width / 2 + spare, Math.max(width / 2 - spare, x)), y: (height - head) / 2 };
    this.#aim();
  }

  #draw() {
    const placed = layout(this.folding);
    const { group, boxes } = draw(placed, this.flagged, this.selected);
    this.boxes = boxes;
    put(this.svg, group);
    return placed;
  }

  #aim() {
    const [width, height] = [this.frame.clientWidth / this.scale, this.frame.clientHeight / this.scale];
    this.svg.setAttribute("viewBox", [this.centre.x - width / 2, this.centre.y - height / 2, width, height].join(" "));
  }

  /** @type {(element: Element | null, name: string) => Node | undefined} */
  #nodeOf(element, name) {
    const path = element?.closest(`[data-${name}]`)?.dataset[name];
    return path === undefined ? undefined : nodeAt(this.root, path ? path.split(".").map(Number) : []);
  }

  /** A press becomes a click, a drag of a node, or a pan. @param {PointerEvent} down */
  #grab(down) {
    const [node, from, held] = [this.#nodeOf(down.target, "path"), { ...this.centre }, new AbortController()];
    const dragging = node && this.onDrag;
    const rubber = svg("path", { class: "inside", "stroke-dasharray": "5 3", "pointer-events": "none" });
    let moved = false;
    const move = (event) => {
      const [dx, dy] = [(event.clientX - down.clientX) / this.scale, (event.clientY - down.clientY) / this.scale];
      moved ||= Math.hypot(dx, dy) > 5;
      if (moved && dragging) {
        rubber.setAttribute("d", `M${this.boxes.get(node).x} ${this.boxes.get(node).y}l${dx} ${dy}`);
        this.svg.append(rubber);
      } else if (moved) {
        this.centre = { x: from.x - dx, y: from.y - dy };
        this.#aim();
      }
    };
    const release = (event) => {
      held.abort();
      rubber.remove();
      const target = this.#nodeOf(event.target, "path");
      if (!moved) this.#click(down, node);
      else if (dragging && target && target !== node) this.onDrag(node, target);
    };
    addEventListener("pointermove", move, { signal: held.signal });
    addEventListener("pointerup", release, { signal: held.signal });
  }

  /** @type {(event: PointerEvent, node?: Node) => void} */
  #click(event, node) {
    if (node && this.onPick) return this.onPick(node, event);
    const { top, open } = this.folding;
    const phrase = node ?? this.#nodeOf(event.target, "unfold");
    if (event.target.closest("[data-climb]")) open.add((this.folding.top = ancestors(top)[0]));
    else if (!phrase?.children.length) return;
    else if (!open.delete(phrase)) open.add(phrase);
    this.#fit();
  }
}

/** Draw each element with a `data-tree`, once it comes into sight. */
export function drawAll() {
  const watcher = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      watcher.unobserve(target);
      new TreeView(target).show(JSON.parse(target.dataset.tree), JSON.parse(target.dataset.path || "null"));
    }
  }, { rootMargin: "2000px" });
  document.querySelectorAll("[data-tree]:empty").forEach((frame) => watcher.observe(frame));
}
