/** @param {ParentNode} root @param {string} selector @returns {any} */
export function one(root, selector) {
  return root.querySelector(selector);
}

/** @param {ParentNode} root @param {string} selector @returns {HTMLElement[]} */
export function all(root, selector) {
  return /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
}

/** Users' text only ever enters the page this way. Unchanged text costs no layout.
 * @param {Node} node @param {string} text */
export function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {string} [text] */
export function shape(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return element;
}

/** @param {string} base64 */
export function bytesOf(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at += 1) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** @param {string} packed Gzip as Base64. */
export function unpack(packed) {
  return new Response(new Blob([bytesOf(packed)]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

/** @param {string} download The file's name. @param {string} href */
export function save(download, href) {
  Object.assign(document.createElement("a"), { download, href }).click();
}

/** A box for typing, whose text the script may set except while someone is in the middle of typing it.
 * @param {HTMLInputElement} box @param {() => void} onDone @returns {(text: string) => void} */
export function typedIn(box, onDone) {
  let typing = false;
  const finish = () => {
    typing = false;
    onDone();
  };
  box.oninput = () => {
    typing = true;
  };
  box.onblur = () => typing && finish();
  box.onkeydown = (event) => {
    if (event.key === "Enter") finish(); // even with the number unchanged
  };
  return (text) => {
    if (typing) return;
    box.value = text;
    box.setCustomValidity("");
  };
}
