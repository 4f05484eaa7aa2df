// @ts-nocheck
// A tree from the server, with each node knowing its place.

/**
 * @typedef {object} Outline
 * @property {string} label
 * @property {string} [word]
 * @property {Outline[]} [children]
 * @property {boolean} [silent] an empty element, or metadata
 * @property {boolean} [marked] it differs from the other version of this tree
 */

/** @typedef {Omit<Outline, "children"> & {path: number[], mother: Node | null, children: Node[], leaves: Node[]}} Node */

/**
 * @param {Outline} outline
 * @param {Node | null} mother
 * @param {number[]} path
 * @returns {Node}
 */
export function link(outline, mother = null, path = []) {
  const node = { ...outline, mother, path };
  node.children = (outline.children ?? []).map((child, i) => link(child, node, [...path, i]));
  node.leaves = outline.children ? node.children.flatMap((child) => child.leaves) : [node];
  return node;
}

/**
 * The node at a path, or the deepest one on the way to it.
 * @type {(root: Node, path: number[]) => Node}
 */
export const nodeAt = (root, [step, ...rest]) => (root.children[step] ? nodeAt(root.children[step], rest) : root);

/** @type {(node: Node) => Node[]} */
export const allNodes = (node) => [node, ...node.children.flatMap(allNodes)];

/** @type {(node: Node) => Node[]} */
export const ancestors = (node) => (node.mother ? [node.mother, ...ancestors(node.mother)] : []);

/** @type {(node: Node) => string[]} */
export const wordsOf = (node) => node.leaves.filter((leaf) => !leaf.silent).map((leaf) => leaf.word);
