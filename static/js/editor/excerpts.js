// Show where two bracket texts differ.

const CONTEXT = 3; // words or labels on each side

/**
 * Cut a text down to what differs from another, with a little of what stands before and after it.
 * @param {string} text
 * @param {string} other
 */
export function excerpt(text, other) {
  const [own, others] = [text.split(" "), other.split(" ")];
  const shortest = Math.min(own.length, others.length);
  let [start, fromEnd] = [0, 0];
  while (start < shortest && own[start] === others[start]) start += 1;
  while (start + fromEnd < shortest && own.at(-1 - fromEnd) === others.at(-1 - fromEnd)) fromEnd += 1;
  const end = own.length - fromEnd;
  const before = start > CONTEXT ? ["…", ...own.slice(start - CONTEXT, start)] : own.slice(0, start);
  const after = fromEnd > CONTEXT ? [...own.slice(end, end + CONTEXT), "…"] : own.slice(end);
  return { before: before.join(" "), differing: own.slice(start, end).join(" "), after: after.join(" ") };
}
