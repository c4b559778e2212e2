// Every element is made here. Strings become text nodes, so users' text can never become markup.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

// html("a.quiet", {href, onclick, style: {"--share": 0.4}}, "text", child, [more children])
export function html(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  return equip(document.createElement(tag), classes, content);
}

export function svg(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  return equip(document.createElementNS(SVG_NAMESPACE, tag), classes, content);
}

// Replaces an element's children. null and false stand for nothing, so `cond && child` works.
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) element.append(child);
  }
  return element;
}

function equip(element, classes, content) {
  element.classList.add(...classes);
  const attributes = content[0]?.constructor === Object ? content.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") {
      for (const rule of Object.entries(value)) element.style.setProperty(...rule);
    } else if (name.startsWith("on")) {
      element.addEventListener(name.slice(2), value);
    } else if (value != null && (value !== false || name.startsWith("aria-"))) {
      element.setAttribute(name, value);
    }
  }
  return fill(element, content);
}
