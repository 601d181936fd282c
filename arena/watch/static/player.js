// The state of the playback, the controls that change it, and the start of the page.

const ENGINES = new Map([
  ["sim", "the simulator"],
  ["sc2", "StarCraft II"],
]);
const STEP_SECONDS = { small: 1, large: 10 };
const FOLLOW_ZOOM = 3;
const ZOOM_STEP = 1.5;

class Player {
  loop = 0;
  view = 0;
  playing = false;
  /** The units of the squad that was last chosen, which stays chosen while most of them are together. */
  favoured = new Set();

  constructor(game) {
    this.game = game;
    const unfollow = () => (byId("follow").checked = false);
    this.camera = new Camera(game, byId("board"), { onMove: () => this.redraw(), onDrag: unfollow });
    this.board = new Board(game, byId("board"), this.camera);
    this.timeline = new Timeline(game, byId("chart"), byId("lanes"));
    this.chat = new Chat(game, byId("chat"), (loop) => this.seek(loop));
    this.panel = new DecisionPanel(game, byId("squads"), byId("account"), (decision) => this.favour(decision));
    this.#describe();
    this.#wireControls();
    this.#wireKeys();
    new ResizeObserver(() => this.timeline.draw()).observe(byId("chart"));
    new ResizeObserver(() => this.redraw()).observe(byId("board"));
    addEventListener("hashchange", () => this.#readAddress());
    this.look(0);
    this.#readAddress();
  }

  seek(loop) {
    this.loop = Math.min(Math.max(loop, 0), this.game.lastLoop);
    this.redraw();
  }

  play(playing) {
    if (playing && this.loop >= this.game.lastLoop) this.loop = 0;
    [this.playing, this.lastTime] = [playing, null];
    byId("play").textContent = playing ? "Pause" : "Play";
    this.redraw();
  }

  look(view) {
    if (view > 0 && this.game.sights.length < 2) return;
    this.view = view;
    byId("views")
      .querySelectorAll("button")
      .forEach((choice, at) => choice.setAttribute("aria-pressed", at === view));
    this.redraw();
  }

  favour(decision) {
    this.favoured = new Set(decision.main ? [] : decision.units);
    this.redraw();
  }

  /** To the next or the last of some decisions, showing its squad. Several squads may decide in one loop. */
  step(decisions, direction) {
    const order = (decision) => this.game.decisions.indexOf(decision);
    const [now, shown] = [Math.floor(this.loop), this.#chosen(this.game.decisionsAt(this.loop))];
    const lead = (each) => each.loop - now || (shown?.loop === now ? order(each) - order(shown) : 0);
    const next =
      direction > 0 ? decisions.find((each) => lead(each) > 0) : decisions.findLast((each) => lead(each) < 0);
    if (!next) return;
    this.play(false);
    this.favour(next);
    this.seek(next.loop);
  }

  /** However often it is called, the page is drawn once for each frame of the screen. */
  redraw() {
    this.request ||= requestAnimationFrame((time) => {
      this.request = 0;
      if (this.playing) this.#advance(time);
      this.#draw();
    });
  }

  #advance(time) {
    const seconds = Math.min(0.25, (time - (this.lastTime ?? time)) / 1000);
    this.lastTime = time;
    this.seek(this.loop + seconds * byId("speed").value * this.game.units.loopsPerSecond);
    if (this.loop >= this.game.lastLoop) this.play(false);
  }

  #chosen(standing) {
    const isFavoured = ({ units }) => 2 * units.filter((number) => this.favoured.has(number)).length >= units.length;
    return standing.find(isFavoured) ?? standing[0];
  }

  #draw() {
    const { game, loop, view } = this;
    const units = game.unitsAt(loop, view);
    const standing = game.decisionsAt(loop);
    const decision = this.#chosen(standing);
    const squad = decision && squadOf(decision, view === 1 ? game.unitsAt(loop, 0) : units);
    this.camera.measure();
    if (squad && byId("follow").checked) this.camera.lookAt(...squad.place);
    // The opponent knew nothing of the bot's squads or its rally.
    this.board.draw({ loop, view, units, ...(view === 1 ? {} : { squad, rally: game.goalAt(loop)?.rally }) });
    this.#showTip();
    this.timeline.show(loop, standing);
    this.panel.show(standing, decision);
    this.chat.show(loop);
    showStanding(game, byId("standing"), loop, view, units);
    byId("scrub").value = loop;
    byId("scrub").setAttribute("aria-valuetext", game.clock(loop));
    if (document.activeElement !== byId("clock")) byId("clock").value = game.clock(loop);
    clearTimeout(this.addressTimer);
    this.addressTimer = setTimeout(() => this.#writeAddress(), 300);
  }

  #showTip() {
    const tip = byId("tip");
    const unit = this.pointer && this.board.unitAt(...this.pointer);
    tip.hidden = !unit;
    if (!unit) return;
    tip.replaceChildren(
      element(`b.${SIDES[unit.side] ?? "faint"}`, unit.kind.name),
      ...factsOf(unit).map((fact) => `, ${fact}`),
    );
    tip.style.left = `${Math.max(0, Math.min(this.pointer[0] + 14, this.camera.width - tip.offsetWidth))}px`;
    tip.style.top = `${Math.min(this.pointer[1] + 14, this.camera.height - tip.offsetHeight)}px`;
  }

  /** The address ends in the moment, such as `#6:10.54`, so a reload or a link comes back to it. */
  #writeAddress() {
    const seconds = Math.floor(this.loop) / this.game.units.loopsPerSecond;
    const hundredths = String(Math.floor((100 * seconds) % 100)).padStart(2, "0");
    if (this.loop || location.hash)
      history.replaceState(null, "", `#${this.game.clock(Math.floor(this.loop))}.${hundredths}`);
  }

  #readAddress() {
    this.seek(this.game.loopOf(location.hash.slice(1)) ?? this.loop);
  }

  #describe() {
    const { game } = this;
    const side = (at) => [named(game, at), ` (${game.players[at].race})`];
    byId("players").replaceChildren(...side(0), " v ", ...side(1));
    document.title = `${game.players[0].name} v ${game.players[1].name} on ${game.map}`;
    const end = `${game.result ?? "the recording was cut off"} at ${game.clock(game.lastLoop)}`;
    const seed = game.seed && `, seed ${game.seed}`;
    byId("about").replaceChildren(
      element("bdi", game.map),
      `, in ${ENGINES.get(game.engine) ?? game.engine}${seed}: ${end}`,
    );
    byId("length").textContent = `of ${game.clock(game.lastLoop)}`;
    const legend = [
      ...game.tacticColours,
      ...(game.decisions.some((each) => each.explored) ? [["drawn at random", "white"]] : []),
    ];
    byId("tactics").replaceChildren(
      ...legend.map(([name, colour]) => element("span", swatch(colour), element("bdi", name))),
    );

    const titles = [named(game, 0), named(game, 1), "Both"];
    const choices = titles.map((title, view) => button(() => this.look(view), title));
    byId("views").append(...choices);
    if (game.sights.length > 1) return;
    for (const choice of choices.slice(1)) choice.disabled = true;
    const cause =
      game.players[1].isComputer && game.engine === "sc2"
        ? "StarCraft II does not tell what its computer player sees"
        : "The recording does not hold what the opponent saw";
    byId("one-side").replaceChildren(`${cause}, so its units show only where `, named(game, 0), " saw them.");
    byId("one-side").hidden = false;
  }

  #wireControls() {
    const { game, camera } = this;
    const on = (id, type, listener) => byId(id).addEventListener(type, listener);
    byId("scrub").max = game.lastLoop;
    on("scrub", "input", (event) => this.seek(Number(event.target.value)));
    on("play", "click", () => this.play(!this.playing));
    for (const [id, decisions] of [
      ["decision", game.decisions],
      ["change", game.changes],
    ]) {
      for (const [end, direction] of [
        ["before", -1],
        ["after", 1],
      ]) {
        on(`${id}-${end}`, "click", () => this.step(decisions, direction));
        byId(`${id}-${end}`).disabled = !decisions.length;
      }
    }
    on("clock", "focus", (event) => event.target.select());
    on("clock", "change", ({ target }) => {
      const loop = game.loopOf(target.value);
      target.setCustomValidity(loop === null ? "Write minutes and seconds, such as 6:10" : "");
      if (!target.reportValidity()) return;
      target.blur();
      this.play(false);
      this.seek(loop);
    });
    on("clock", "blur", ({ target }) => {
      target.setCustomValidity("");
      this.redraw();
    });
    byId("follow").disabled = !game.decisions.length;
    on("follow", "change", ({ target }) => camera.zoomBy(target.checked ? Math.max(1, FOLLOW_ZOOM / camera.zoom) : 1));
    on("zoom-in", "click", () => camera.zoomBy(ZOOM_STEP));
    on("zoom-out", "click", () => camera.zoomBy(1 / ZOOM_STEP));
    on("zoom-fit", "click", () => {
      byId("follow").checked = false;
      camera.fit();
    });
    for (const type of ["pointermove", "pointerleave"]) {
      on("board", type, (event) => {
        this.pointer = type === "pointermove" && [event.offsetX, event.offsetY];
        this.#showTip();
      });
    }
  }

  #wireKeys() {
    const { game } = this;
    const click = (id) => () => byId(id).click();
    const skip = (direction) => (shift) =>
      this.seek(this.loop + direction * STEP_SECONDS[shift ? "large" : "small"] * game.units.loopsPerSecond);
    const step = (direction) => (shift) => this.step(shift ? game.changes : game.decisions, direction);
    const keys = new Map([
      [" ", click("play")],
      ["ArrowLeft", skip(-1)],
      ["ArrowRight", skip(1)],
      ["ArrowUp", step(-1)],
      ["ArrowDown", step(1)],
      ["v", () => this.look((this.view + 1) % (BOTH + 1))],
      ["f", click("follow")],
      ["+", click("zoom-in")],
      ["-", click("zoom-out")],
      ["0", click("zoom-fit")],
    ]);
    addEventListener("keydown", (event) => {
      const isTyping = event.target.matches("#clock, select") || event.ctrlKey || event.metaKey || event.altKey;
      if (isTyping || !keys.has(event.key)) return;
      event.preventDefault();
      keys.get(event.key)(event.shiftKey);
    });
  }
}

/** A decision's living units, and their middle. */
function squadOf(decision, units) {
  const numbers = new Set(decision.units);
  const members = units.filter((unit) => numbers.has(unit.number) && !unit.dead);
  const mean = (axis) => members.reduce((sum, unit) => sum + unit[axis], 0) / members.length;
  return { decision, members, place: members.length ? [mean("x"), mean("y")] : decision.place };
}

function factsOf(unit) {
  const isSeen = unit.display === Display.VISIBLE;
  const isOwned = unit.side !== NOBODY && unit.kind.role !== "effect";
  return [
    unit.fullLife > 0 && `${Math.min(unit.life, unit.fullLife)}/${unit.fullLife} health and shields`,
    isOwned && isSeen && unit.percentBuilt < 100 && `${unit.percentBuilt}% built`,
    isOwned && unit.display === Display.SNAPSHOT && "as last seen",
    unit.display === Display.HIDDEN ? "not detected" : unit.cloaked && "cloaked",
    isOwned && unit.unseen && "out of the other side's sight",
  ].filter(Boolean);
}

try {
  new Player(new Game(await unpack(byId("game").textContent)));
} catch (error) {
  byId("players").textContent = "This page cannot be shown";
  byId("about").textContent = `It needs a browser of 2023 or later, and the whole file. (${error})`;
  throw error;
}
