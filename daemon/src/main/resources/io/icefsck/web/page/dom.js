// Builds elements. A string always becomes a text node, so nothing from a lake can become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name, value);
    } else if (name === "style") {
      Object.assign(element.style, value);
    } else if (value !== false && value != null) {
      element.setAttribute(name, value);
    }
  }
  element.append(...present(children));
  return element;
}

function present(children) {
  return children.flat(Infinity).filter((child) => child !== false && child != null && child !== "");
}

function builder(create) {
  return (selector, ...rest) => {
    const [tag, ...classes] = selector.split(".");
    const hasAttributes = rest[0]?.constructor === Object;
    const element = fill(create(tag), hasAttributes ? rest.shift() : {}, rest);
    element.classList.add(...classes.filter(Boolean));
    return element;
  };
}

/** h("a.chip", {href, click: listener}, child…). The attributes may be left out. */
export const h = builder((tag) => document.createElement(tag));

/** As h, for the parts of a picture. */
export const svg = builder((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

/** Replaces what is inside an element. */
export function show(parent, ...children) {
  parent.replaceChildren(...present(children));
}
