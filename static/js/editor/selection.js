// @ts-nocheck
// Move the selection, which is a run of sisters, with the arrow keys.

/** @typedef {import("../tree/nodes.js").Node} Node */

/** @type {(node: Node, step: number) => Node | undefined} */
const sister = (node, step) => node.mother?.children[node.path.at(-1) + step];
/** @type {(node: Node, step: number) => Node | undefined} */
const neighbour = (node, step) => sister(node, step) ?? (node.mother ? neighbour(node.mother, step) : undefined);

/** @type {Record<string, (selected: Node[]) => (Node | undefined | null)[]>} */
export const MOVES = {
  arrowup: ([node]) => [node.mother?.mother && node.mother],
  arrowdown: ([node]) => [node.children[0]],
  arrowleft: ([node]) => [neighbour(node, -1)],
  arrowright: (selected) => [neighbour(selected.at(-1), 1)],
  "shift+arrowleft": (selected) => [sister(selected[0], -1), ...selected],
  "shift+arrowright": (selected) => [...selected, sister(selected.at(-1), 1)],
};

/**
 * The selection after a click with Shift: all the sisters from the selection to the node.
 * @param {Node[]} selected
 * @param {Node} node
 */
export function extended(selected, node) {
  if (!node.mother || selected[0]?.mother !== node.mother) return [node];
  const places = [node, ...selected].map((each) => each.path.at(-1));
  return node.mother.children.slice(Math.min(...places), Math.max(...places) + 1);
}
