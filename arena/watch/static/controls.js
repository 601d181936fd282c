// The buttons, the clock and the pointer on the map.

const FOLLOW_ZOOM = 3;
const ZOOM_STEP = 1.5;
const REACH_PIXELS = { mouse: 6, touch: 18 };

class Controls {
  /** The pixel of the map that is pointed at or was tapped, and how near to it a unit must be. */
  pointer = null;

  constructor(player) {
    const { game, camera } = player;
    Object.assign(this, { player, game });
    const on = (id, type, listener) => byId(id).addEventListener(type, listener);
    on("play", "click", () => player.play(!player.playing));
    this.steps = [
      ["decision-before", game.decisions, -1],
      ["decision-after", game.decisions, 1],
      ["change-before", game.changes, -1],
      ["change-after", game.changes, 1],
    ];
    for (const [id, decisions, direction] of this.steps) on(id, "click", () => player.step(decisions, direction));
    this.views = [named(game, 0), named(game, 1), "Both"].map((title, view) =>
      Object.assign(
        button(() => player.look(view), title),
        { disabled: view > 0 && game.sights.length < 2 },
      ),
    );
    byId("views").append(...this.views);

    on("clock", "focus", (event) => event.target.select());
    on("clock", "change", () => this.#readClock());
    on("clock", "input", () => this.#hint(""));
    on("clock", "blur", () => {
      this.#hint("");
      player.redraw();
    });
    byId("follow").disabled = !game.decisions.length;
    on("follow", "change", ({ target }) => camera.zoomBy(target.checked ? Math.max(1, FOLLOW_ZOOM / camera.zoom) : 1));
    byId("drawings").parentElement.hidden = !game.drawings.shape.length;
    on("drawings", "change", () => player.redraw());
    on("zoom-in", "click", () => camera.zoomBy(ZOOM_STEP));
    on("zoom-out", "click", () => camera.zoomBy(1 / ZOOM_STEP));
    on("zoom-fit", "click", () => {
      byId("follow").checked = false;
      camera.fit();
    });
    on("board", "pointermove", (event) => this.#point(event.pointerType === "touch" ? null : event));
    on("board", "pointerleave", (event) => event.pointerType !== "touch" && this.#point(null));
    // Only Tab gives the map the focus, so that after a click the arrows still move the time.
    on("board", "mousedown", (event) => {
      event.preventDefault();
      document.activeElement.blur();
    });
  }

  /** A click or a tap on the map. */
  tap(event) {
    this.#point(event);
    const unit = this.player.board.unitAt(...this.pointer);
    if (unit || this.player.number) this.player.choose(unit?.number ?? 0);
  }

  show(moment) {
    this.moment = moment;
    this.views.forEach((choice, at) => (choice.ariaPressed = at === moment.view));
    byId("key-unseen").hidden = moment.view !== BOTH;
    byId("play").textContent = this.player.playing ? "Pause" : "Play";
    for (const [id, decisions, direction] of this.steps) byId(id).disabled = !this.player.next(decisions, direction);
    if (document.activeElement !== byId("clock")) byId("clock").value = this.game.clock(moment.loop);
    this.#showTip();
  }

  #readClock() {
    const { game, player } = this;
    const loop = game.loopOf(byId("clock").value);
    if (loop === null || loop > game.lastLoop)
      return this.#hint(`Write minutes and seconds, such as 6:10, up to ${game.clock(game.lastLoop)}.`);
    byId("clock").blur();
    player.play(false);
    player.seek(loop);
    if (player.tab === "review" && game.decisions.length) player.open("decision");
  }

  #hint(text) {
    Object.assign(byId("hint"), { textContent: text, hidden: !text });
    byId("clock").ariaInvalid = Boolean(text);
  }

  #point(event) {
    this.pointer = event && [event.offsetX, event.offsetY, REACH_PIXELS[event.pointerType] ?? REACH_PIXELS.mouse];
    this.#showTip();
  }

  #showTip() {
    const { pointer, player } = this;
    const [tip, unit] = [byId("tip"), pointer && player.board.unitAt(...pointer)];
    tip.hidden = !unit;
    if (!unit) return;
    tip.replaceChildren(...tipOf(this.game, unit, this.moment));
    tip.style.left = `${Math.max(0, Math.min(pointer[0] + 14, player.camera.width - tip.offsetWidth))}px`;
    tip.style.top = `${Math.min(pointer[1] + 14, player.camera.height - tip.offsetHeight)}px`;
  }
}
