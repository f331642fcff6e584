// Change a part of the page to match another, keeping every node that both have. So the focus, a
// selection and what was unfolded all stay.

function keyOf(node) {
  const { key, id, figure } = node.dataset ?? {};
  return `${node.nodeName} ${node.id || key || id || figure || node.classList?.[0] || ""}`;
}

/** Takes the nodes that it needs out of `wanted`. */
export function patch(parent, wanted) {
  const spare = Map.groupBy(parent.childNodes, keyOf);
  const pairs = [...wanted.childNodes].map((node) => [spare.get(keyOf(node))?.shift(), node]);
  for (const left of [...spare.values()].flat()) left.remove();
  let next = parent.firstChild;
  for (const [kept, node] of pairs) {
    if (kept && kept === next) next = next.nextSibling;
    else parent.insertBefore(kept ?? node, next);
    if (kept && !kept.isEqualNode(node)) update(kept, node);
  }
}

function update(kept, node) {
  if (kept.nodeType !== Node.ELEMENT_NODE) {
    kept.nodeValue = node.nodeValue;
    return;
  }
  for (const name of kept.getAttributeNames()) {
    if (!node.hasAttribute(name) && name !== "open" && name !== "tabindex") kept.removeAttribute(name);
  }
  for (const { name, value } of node.attributes) kept.setAttribute(name, value);
  patch(kept, node);
}
