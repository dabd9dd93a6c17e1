// The page's two charts: a phrase's records by year, and the share accepted against depth.

import { counted, fill, make, percent, thousands } from "./parts.js";

/** `counts` has a number of records for each year, and at least one. */
export function yearBars(counts) {
  const all = Object.keys(counts).map(Number);
  const [first, last, most] = [all[0], all.at(-1), Math.max(...Object.values(counts))];
  const bar = (_, step) => {
    const count = counts[first + step] ?? 0;
    const element = Object.assign(make("i"), { title: `${first + step}: ${counted(count, "record")}` });
    element.style.height = count ? `${Math.max(5, (100 * count) / most)}%` : "0";
    return element;
  };
  const bars = make("div.years", Array.from({ length: last - first + 1 }, bar));
  Object.assign(bars, { role: "img", ariaLabel: all.map((year) => `${year}: ${counts[year]}`).join(", ") });
  return [bars, make("div.ends", make("small", first), make("small", `at most ${thousands(most)} a year`), make("small", last))];
}

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, children);
}

const [WIDTH, HEIGHT] = [520, 180];

/** Dots for what was judged, and a line for the share that is expected. Depth is on a logarithmic scale. */
export function depthCurve({ points, fitted }) {
  const deepest = Math.max(10, ...points.map((point) => point.to), ...fitted.map((point) => point.depth));
  const decades = Math.ceil(Math.log10(deepest));
  const x = (depth) => (WIDTH * Math.log10(Math.max(1, depth))) / decades;
  const y = (share) => HEIGHT * (1 - share);
  const level = (share) => [
    shape("line", { x2: WIDTH, y1: y(share), y2: y(share) }),
    shape("text", { x: -8, y: y(share) + 4, "text-anchor": "end" }, percent(share)),
  ];
  const tick = (_, power) => shape("text", { x: x(10 ** power), y: HEIGHT + 18, "text-anchor": "middle" }, thousands(10 ** power));
  const dot = ({ from, to, judged, accepted }) =>
    shape(
      "circle",
      { cx: x(Math.sqrt(Math.max(1, from) * to)), cy: y(accepted / judged), r: Math.min(7, 2 + Math.sqrt(judged) / 3) },
      shape("title", {}, `Rows ${thousands(from)} to ${thousands(to)}: ${thousands(accepted)} of ${thousands(judged)} accepted`),
    );
  return shape(
    "svg",
    { viewBox: `-48 -12 ${WIDTH + 84} ${HEIGHT + 56}`, role: "img", "aria-label": "The share accepted, against depth in the list" },
    [0, 0.25, 0.5, 0.75, 1].map(level),
    Array.from({ length: decades + 1 }, tick),
    shape("text", { x: WIDTH / 2, y: HEIGHT + 38, "text-anchor": "middle" }, "Depth in the whole list"),
    shape("polyline", { points: fitted.map(({ depth, share }) => `${x(depth)},${y(share)}`).join(" ") }),
    points.filter((point) => point.judged > 0).map(dot),
  );
}
