// What the page's modules share. Text enters the page only as text nodes.

export const find = (selector) => document.querySelector(selector);

export const thousands = (number) => number.toLocaleString("en");

export const counted = (number, noun) => `${thousands(number)} ${noun}${number === 1 ? "" : "s"}`;

export const percent = (share) => `${Math.round(100 * share)}%`;

export const quoted = (text) => `“${text}”`;

const isShown = (child) => child != null && child !== false;

/** Replaces an element's children. Lists are flattened, and children that are null or false are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isShown));
  return element;
}

/** `name` is a tag with its classes, as in `td.number`. */
export function make(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return fill(element, children);
}

/** A button that looks like a link. `description` is what a screen reader says for it, and its tooltip. */
export function action(text, description, act) {
  return Object.assign(make("button.link", text), { title: description, ariaLabel: `${text}: ${description}`, onclick: act });
}

export const badge = (text) => make(`span.badge.${text.split(" ")[0]}`, text);

/** The server's messages are clauses with names in backticks, as the command line prints them. */
export const asSentence = (clause) => (clause[0].toUpperCase() + clause.slice(1)).replace(/`([^`]*)`/g, "“$1”");

/** Shows a message in the line below the buttons. */
export function say(text, kind = "") {
  Object.assign(find("#status"), { textContent: asSentence(text), className: kind });
}

/** Shows a banner with some text, or hides it if there is none. */
export function setBanner(selector, text) {
  const banner = find(selector);
  // Writing the same text again would make a screen reader repeat it.
  if (text && banner.textContent !== asSentence(text)) banner.textContent = asSentence(text);
  banner.hidden = !text;
}

/** Resolves once what has been put into the page is on the screen. */
export const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
