// The keyboard. A control that has the focus keeps the keys that it needs.

const STEP_SECONDS = { small: 1, large: 10 };
const PAN_PIXELS = 60;
/** For each key, the controls that keep it. */
const KEPT_BY = new Map([
  [" ", "button, select, summary, #panels, [type=checkbox]"],
  ["ArrowLeft", ".wide"],
  ["ArrowRight", ".wide"],
  ["ArrowUp", "select, #panels, .wide"],
  ["ArrowDown", "select, #panels, .wide"],
]);

function listenToKeys(player) {
  const { game, camera } = player;
  const click = (id) => () => byId(id).click();
  const skip = (direction) => (shift) =>
    player.seek(player.loop + direction * STEP_SECONDS[shift ? "large" : "small"] * game.units.loopsPerSecond);
  const step = (direction) => (shift) => player.step(shift ? game.changes : game.decisions, direction);
  const pan = (right, down) => () => camera.panBy(right * PAN_PIXELS, down * PAN_PIXELS);
  const anywhere = new Map([
    [" ", click("play")],
    ["ArrowLeft", skip(-1)],
    ["ArrowRight", skip(1)],
    ["ArrowUp", step(-1)],
    ["ArrowDown", step(1)],
    ["a", pan(-1, 0)],
    ["d", pan(1, 0)],
    ["w", pan(0, -1)],
    ["s", pan(0, 1)],
    ["v", () => player.look((player.view + 1) % (BOTH + 1))],
    ["f", click("follow")],
    ["g", click("drawings")],
    ["+", click("zoom-in")],
    ["=", click("zoom-in")],
    ["-", click("zoom-out")],
    ["0", click("zoom-fit")],
    ["?", () => player.open("help")],
  ]);
  const onMap = new Map([
    ["ArrowLeft", pan(-1, 0)],
    ["ArrowRight", pan(1, 0)],
    ["ArrowUp", pan(0, -1)],
    ["ArrowDown", pan(0, 1)],
    ["Enter", () => player.choose(player.board.unitAt(camera.width / 2, camera.height / 2, Infinity)?.number ?? 0)],
  ]);
  addEventListener("keydown", (event) => {
    const { target } = event;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.id === "clock") {
      if (key === " ") event.preventDefault(); // It would replace the time, which is selected.
      return;
    }
    const isTyping = target.id === "pick" && key.length === 1;
    const act = (target.id === "board" && onMap.get(key)) || anywhere.get(key);
    if (!act || isTyping || (KEPT_BY.has(key) && target.matches(KEPT_BY.get(key)))) return;
    event.preventDefault();
    act(event.shiftKey);
  });
}
