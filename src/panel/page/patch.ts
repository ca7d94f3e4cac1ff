/**
 * Makes an element hold these children, and changes only what differs. What stays is the same node as before, so the
 * focus, the scroll, a selection and an unfolded prompt stay too. An element with an `id` is matched by that.
 */
export function updateChildren(parent: Element, ...children: (Node | false | undefined)[]): void {
  const focusedAndAncestors = listAncestors(document.activeElement);
  patchChildren(
    parent,
    children.flatMap((child) => child || []),
  );
  // Where the focused button is gone, its card takes the focus.
  const nearest = focusedAndAncestors.find(
    (element) => element.isConnected && element.matches("a, button, summary, [tabindex]"),
  );
  if (nearest && document.activeElement === document.body) nearest.focus({ preventScroll: true });
}

const listAncestors = (element: Element | null): HTMLElement[] =>
  element instanceof HTMLElement ? [element, ...listAncestors(element.parentElement)] : [];

function patchChildren(parent: Node, wanted: Node[]): void {
  const unmatched = Map.groupBy([...parent.childNodes].reverse(), getMatchKey);
  const nodes = wanted.map((node) => {
    const old = unmatched.get(getMatchKey(node))?.pop();
    if (old) patch(old, node);
    return old ?? node;
  });
  for (const node of [...unmatched.values()].flat()) node.remove();

  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

const getMatchKey = (node: Node) => `${node.nodeName} ${node instanceof Element ? node.id : ""}`;

function patch(old: Node, wanted: Node): void {
  if (!(old instanceof HTMLElement && wanted instanceof HTMLElement)) {
    if (old.nodeValue !== wanted.nodeValue) old.nodeValue = wanted.nodeValue;
    return;
  }

  for (const name of new Set([...old.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    // Whether something is unfolded is the user's to say.
    if (name === "open" || value === old.getAttribute(name)) continue;
    // The page's policy forbids the attribute, but not the property.
    if (name === "style") old.style.cssText = wanted.style.cssText;
    else if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  old.onclick = wanted.onclick;
  patchChildren(old, [...wanted.childNodes]);
}
