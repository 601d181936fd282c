// The view as the end of the page's address, such as `#6:10.54&sight=2&zoom=3`, so a reload or a link comes back to it.

/** What the address leaves out. With a time and no tab, the decision is shown. */
const USUAL_VIEW = { tab: "decision", sight: 0, decision: -1, unit: 0, zoom: 1, x: 0, y: 0, follow: 0, drawings: 1 };
const FIRST_VIEW = { ...USUAL_VIEW, loop: 0, tab: "review" };

function addressOf(game, view) {
  const loop = Math.floor(view.loop);
  const hundredths = String(Math.floor(((100 * loop) / game.units.loopsPerSecond) % 100)).padStart(2, "0");
  const unusual = Object.keys(USUAL_VIEW).filter((key) => view[key] !== USUAL_VIEW[key]);
  const part = (key) => `&${key}=${key === "tab" ? view[key] : Number(view[key].toFixed(2))}`;
  return `#${game.clock(loop)}.${hundredths}${unusual.map(part).join("")}`;
}

/** What cannot be read is left as it usually is. */
function viewOf(game, address) {
  const [time, ...parts] = address.slice(1).split("&");
  const [loop, given] = [game.loopOf(time), new URLSearchParams(parts.join("&"))];
  const view = loop === null ? { ...FIRST_VIEW } : { ...USUAL_VIEW, loop };
  for (const key of Object.keys(USUAL_VIEW).filter((each) => given.has(each))) {
    const value = key === "tab" ? given.get(key) : Number(given.get(key));
    if (key === "tab" || Number.isFinite(value)) view[key] = value;
  }
  return view;
}
