// @ts-nocheck
// Turn a layout into SVG.
import { html, svg } from "../dom.js";
import { meaning } from "../glossary.js";
import { climbable, labelWidth } from "./layout.js";
import { ancestors } from "./nodes.js";

/** @typedef {import("./nodes.js").Node} Node */
/** @typedef {import("./layout.js").Box} Box */

/**
 * @param {{root: Box, baseline: number}} placed
 * @param {Node | null} flagged
 * @param {Node[]} selected
 * @returns {{group: SVGElement, boxes: Map<Node, Box>}}
 */
export function draw({ root, baseline }, flagged, selected) {
  const [lines, labels, boxes] = [[], [], new Map()];
  /** @param {Box} box */
  function visit(box) {
    const { node, x, y, left, width } = box;
    const path = node.path.join(".");
    boxes.set(node, box);
    if (node === flagged) {
      lines.unshift(svg("rect", { class: "span", x: left + 2, y: baseline - 17, width: width - 4, height: 25, rx: 4 }));
    }
    for (const child of box.children) {
      lines.push(svg("path", { d: `M${x} ${y + 9}L${child.x} ${child.y - 14}`, class: node === flagged && "inside" }));
      visit(child);
    }
    if (node.word) lines.push(svg("path", { d: `M${x} ${y + 9}V${baseline - 18}`, "stroke-dasharray": "2 3" }));
    else if (box.text) {
      const d = `M${x} ${y + 9}V${Math.max(y + 9, baseline - 50)}L${left + 6} ${baseline - 18}H${left + width - 6}L${x} ${Math.max(y + 9, baseline - 50)}`;
      lines.push(svg("path", { d, class: "fold", "data-unfold": path }));
    }
    if (box.text) {
      const whole = svg("title", {}, node.leaves.map((leaf) => leaf.word).join(" "));
      const kind = node.silent ? "word silent" : "word";
      labels.push(svg("text", { x, y: baseline, class: kind, [node.word ? "data-path" : "data-unfold"]: path }, box.text, whole));
    }
    const kinds = { node, tag: node.word, flagged: node === flagged, marked: node.marked, selected: selected.includes(node) };
    const size = labelWidth(node);
    labels.push(
      svg(
        "g",
        { class: Object.keys(kinds).filter((kind) => kinds[kind]).join(" "), "data-path": path },
        svg("title", {}, meaning(node.label, Boolean(node.word)) || node.label),
        svg("rect", { x: x - size / 2, y: y - 14, width: size, height: 22, rx: 6 }),
        svg("text", { x, y: y + 2 }, node.label || "ROOT"),
      ),
    );
  }
  visit(root);
  if (climbable(root.node)) {
    const above = ancestors(root.node).filter((node) => node.mother).map((node) => node.label);
    const trail = [above.length > 3 ? "…" : "", ...above.slice(0, 3).reverse()].filter(Boolean).join(" › ");
    labels.push(svg("text", { x: root.x, y: -26, class: "above", "data-climb": "" }, trail || "ROOT"));
    lines.push(svg("path", { d: `M${root.x} -22V-14` }));
  }
  return { group: svg("g", {}, ...lines, ...labels), boxes };
}

/**
 * Save a drawing as a file that needs no style sheet.
 * @param {SVGGraphicsElement} group
 */
export function download(group) {
  const copy = group.cloneNode(true);
  const originals = group.querySelectorAll("*");
  copy.querySelectorAll("*").forEach((element, i) => {
    const style = getComputedStyle(originals[i]);
    for (const name of ["fill", "stroke", "stroke-width", "font-family", "font-size", "font-weight", "text-anchor"]) {
      element.setAttribute(name, style.getPropertyValue(name).replace("rgba(0, 0, 0, 0)", "none"));
    }
  });
  const { x, y, width, height } = group.getBBox();
  const frame = { x: x - 10, y: y - 10, width: width + 20, height: height + 20 };
  const paper = svg("rect", { ...frame, fill: getComputedStyle(document.querySelector(".top")).backgroundColor });
  const file = new XMLSerializer().serializeToString(svg("svg", { viewBox: Object.values(frame).join(" ") }, paper, copy));
  html("a", { download: "tree.svg", href: URL.createObjectURL(new Blob([file], { type: "image/svg+xml" })) }).click();
}
