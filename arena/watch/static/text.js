// Builds elements. A string always becomes a text node, so a name or a line of chat is never markup.

const SIDES = ["bot", "opponent"];
const FONT = "system-ui, sans-serif";

const byId = (id) => document.getElementById(id);
const themeColour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** `tag` may carry classes, as in `td.now.moved`. */
function element(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const made = document.createElement(name);
  made.className = classes.join(" ");
  made.append(...children);
  return made;
}

/** Isolated, so that a name in a right-to-left script does not turn the text around it. */
const named = (game, side) => element(`bdi.${SIDES[side]}`, game.players[side].name);

function swatch(colour) {
  const made = element("span.swatch");
  made.style.background = colour;
  return made;
}

function button(onClick, ...children) {
  const made = element("button", ...children);
  made.addEventListener("click", onClick);
  return made;
}

function table(head, ...bodies) {
  const titles = element("tr", ...head.map((title) => element("th", title)));
  return element("table", element("thead", titles), ...bodies.map((rows) => element("tbody", ...rows)));
}

/** A table that may be too wide, in a box that the keyboard can scroll. */
function wide(id, label, made) {
  made.id = id;
  return Object.assign(element("div.wide", made), { tabIndex: 0, role: "region", ariaLabel: label });
}

const row = (title, ...cells) => element("tr", element("th", title), ...cells.map((cell) => element("td", cell)));

/** Pairs of a name and what is said of it. A pair with nothing to say is left out. */
function facts(pairs) {
  const said = pairs.filter(([, text]) => text);
  return element("dl.facts", ...said.flatMap(([name, text]) => [element("dt", name), element("dd", text)]));
}

/** Gives a box what `make` returns, unless it was last filled for the same key. The keyboard keeps its place. */
function refill(box, key, make) {
  if (box.dataset.key === String(key)) return;
  box.dataset.key = key;
  const stops = () => [...box.querySelectorAll("a, button, [tabindex]")];
  const focused = stops().indexOf(document.activeElement);
  box.replaceChildren(...make().filter(Boolean));
  stops()[focused]?.focus({ preventScroll: true });
}

const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
const whole = (figure) => Math.round(figure).toLocaleString("en");

/** Pairs of a name and a count, as `12 Marine, 2 Medivac`. */
const listed = (counts) => counts.map(([name, count]) => `${count}\u00a0${name}`).join(", ");

/** The same from a list of names, the most numerous first. */
function tally(names) {
  const counts = new Map();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return listed([...counts].sort((a, b) => b[1] - a[1]));
}

/** Gives a canvas one pixel for each of the screen's, and returns a context that draws in CSS pixels. */
function sharpContext(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  return context;
}
