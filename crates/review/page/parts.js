// What the page's modules share. Text enters the page only as text nodes.

export const find = (selector) => document.querySelector(selector);

export const thousands = (number) => number.toLocaleString("en");

export const counted = (number, noun) => `${thousands(number)} ${noun}${number === 1 ? "" : "s"}`;

/** `name` is a tag with its classes, as in `td.number`. Children that are null or false are left out. */
export function make(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.flat().filter((child) => child != null && child !== false));
  return element;
}

export const badge = (text) => make(`span.badge.${text.split(" ")[0]}`, text);

export const offer = (list, values) => list.replaceChildren(...values.map((value) => new Option("", value)));

async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("the server does not answer; start `medphrase review` again");
  });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response.json();
}

export const ask = (path, query) => request(`${path}?${new URLSearchParams(query)}`);

export const send = (path, body) =>
  request(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
