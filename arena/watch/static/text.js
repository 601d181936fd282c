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

const percent = (share) => `${Math.round(100 * share)}%`;

/** Such as `12 Marine, 2 Medivac`, the most numerous first. */
function tally(units) {
  const counts = new Map();
  for (const { kind } of units) counts.set(kind.name, (counts.get(kind.name) ?? 0) + 1);
  const ranked = [...counts].sort((a, b) => b[1] - a[1]);
  return ranked.map(([name, count]) => `${count}\u00a0${name}`).join(", ");
}

/** Gives a canvas one pixel for each of the screen's, and returns a context that draws in CSS pixels. */
function sharpContext(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  return context;
}
