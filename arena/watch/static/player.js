// The state of the playback, and the start of the page.

const LINK_ZOOM = 3.5;
/** Safari refuses more than 100 changes of the address in 30 seconds. */
const ADDRESS_MS = 350;

class Player {
  playing = false;
  /** The units of the squad that was last chosen, which stays chosen while most of them are together. */
  favoured = new Set();

  constructor(game) {
    this.game = game;
    describe(game);
    this.camera = new Camera(game, byId("board"), {
      onMove: () => this.redraw(),
      onDrag: () => (byId("follow").checked = false),
      onTap: (event) => this.controls.tap(event),
    });
    this.board = new Board(game, byId("board"), this.camera);
    this.overlay = new Overlay(game, byId("board"), this.camera);
    this.timeline = new Timeline(game, byId("timeline"), gameLanes(game), (loop) => this.seek(loop));
    this.panels = new Panels(this);
    this.controls = new Controls(this);
    listenToKeys(this);
    new ResizeObserver(() => this.redraw()).observe(byId("board"));
    addEventListener("hashchange", () => this.#restore(viewOf(game, location.hash)));
    this.#restore(viewOf(game, location.hash));
  }

  seek(loop) {
    this.loop = Math.min(Math.max(loop, 0), this.game.lastLoop);
    this.redraw();
  }

  play(playing) {
    if (playing && this.loop >= this.game.lastLoop) this.loop = 0;
    [this.playing, this.lastTime] = [playing, null];
    this.redraw();
  }

  /** `view` is a side, or BOTH. */
  look(view) {
    this.view = this.game.sights.length > 1 && [1, BOTH].includes(view) ? view : 0;
    this.redraw();
  }

  open(tab) {
    this.tab = this.panels.has(tab) ? tab : FIRST_VIEW.tab;
    byId("panels").scrollTop = 0;
    this.redraw();
  }

  /** By its number, the unit to tell of, or with 0 none. */
  choose(number) {
    this.number = number;
    this.open(number ? "unit" : this.tab);
  }

  /** The same, and the camera goes to it. */
  find(number) {
    const unit = findUnit(this.game, this.game.unitsAt(this.loop, this.view), number);
    if (unit) this.camera.lookAt(unit.x, unit.y);
    this.choose(number);
  }

  favour(decision) {
    this.favoured = new Set(!decision || decision.main ? [] : decision.units);
    this.redraw();
  }

  /** The next or the last of some decisions, if there is one. Several squads may decide in one loop. */
  next(decisions, direction) {
    const order = (decision) => this.game.decisions.indexOf(decision);
    const [now, shown] = [Math.floor(this.loop), this.#chosen(this.game.decisionsAt(this.loop))];
    const lead = (each) => each.loop - now || (shown?.loop === now ? order(each) - order(shown) : 0);
    return direction > 0 ? decisions.find((each) => lead(each) > 0) : decisions.findLast((each) => lead(each) < 0);
  }

  step(decisions, direction) {
    const next = this.next(decisions, direction);
    if (!next) return;
    this.play(false);
    this.favour(next);
    this.seek(next.loop);
    if (["review", "help"].includes(this.tab)) this.open("decision");
  }

  /** A link to a moment. Followed on this page, it keeps the sight and the chosen unit. */
  link(loop, { tab, place }) {
    const moment = { loop, tab, ...(place && { zoom: LINK_ZOOM, x: place[0], y: place[1], follow: 0 }) };
    const made = element("a", this.game.clock(loop));
    made.href = addressOf(this.game, { ...USUAL_VIEW, ...moment });
    made.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.play(false);
      this.#restore({ ...this.#viewNow(), decision: -1, ...moment });
      byId("stage").scrollIntoView({ block: "nearest" });
    });
    return made;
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
    const { game, loop, view, number } = this;
    const [units, standing] = [game.unitsAt(loop, view), game.decisionsAt(loop)];
    const [decision, unit] = [this.#chosen(standing), number ? findUnit(game, units, number) : undefined];
    const moment = { loop, view, units, standing, decision, number, unit, fight: game.fightAt(loop) };
    const squad = decision && squadOf(decision, view === 1 ? game.unitsAt(loop, 0) : units);
    this.camera.measure();
    if (squad && byId("follow").checked) this.camera.lookAt(...squad.place);
    // The opponent knew nothing of the bot's squads, its rally or its drawings.
    this.board.draw({ ...moment, ...(view === 1 ? {} : { squad, rally: game.goalAt(loop)?.rally }) });
    this.overlay.draw({ ...moment, hasDrawings: view !== 1 && byId("drawings").checked });
    this.controls.show(moment);
    this.timeline.show(moment);
    showStanding(game, byId("standing"), moment);
    this.panels.show(this.tab, moment);
    this.addressTimer ||= setTimeout(() => this.#writeAddress(), ADDRESS_MS);
  }

  #viewNow() {
    const { game, camera } = this;
    const standing = game.decisionsAt(this.loop);
    const shown = this.#chosen(standing);
    return {
      loop: this.loop,
      tab: this.tab,
      sight: this.view,
      decision: shown === standing[0] ? -1 : game.decisions.indexOf(shown),
      unit: this.number,
      ...(camera.zoom > 1 ? { zoom: camera.zoom, x: camera.x, y: camera.y } : { zoom: 1, x: 0, y: 0 }),
      follow: Number(byId("follow").checked),
      drawings: Number(byId("drawings").checked),
    };
  }

  #restore({ loop, tab, sight, decision, unit, zoom, x, y, follow, drawings }) {
    this.seek(loop);
    this.open(tab);
    this.look(sight);
    this.favour(this.game.decisions[decision]);
    this.number = unit;
    this.camera.set(zoom, x, y);
    [byId("follow").checked, byId("drawings").checked] = [Boolean(follow), Boolean(drawings)];
  }

  #writeAddress() {
    this.addressTimer = 0;
    const address = addressOf(this.game, this.#viewNow());
    if (location.hash || address !== addressOf(this.game, FIRST_VIEW)) history.replaceState(null, "", address);
  }
}

/** A decision's living units, and their middle. */
function squadOf(decision, units) {
  const numbers = new Set(decision.units);
  const members = units.filter((unit) => numbers.has(unit.number) && !unit.dead);
  const mean = (axis) => members.reduce((sum, unit) => sum + unit[axis], 0) / members.length;
  return { decision, members, place: members.length ? [mean("x"), mean("y")] : decision.place };
}

try {
  new Player(new Game(await unpack(byId("game").textContent)));
} catch (error) {
  byId("players").textContent = "This page cannot be shown";
  byId("about").textContent = `It needs a browser of 2023 or later, and the whole file. (${error})`;
  throw error;
}
