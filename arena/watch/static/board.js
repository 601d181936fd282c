// Draws the map and what stands on it.

const NEUTRAL_COLOURS = {
  minerals: themeColour("minerals"),
  rich: "#ffd34d",
  geyser: themeColour("gas"),
  watchtower: "#c58be8",
  obstacle: "#8f7460",
};
const LAYERS = ["effect", ...Object.keys(NEUTRAL_COLOURS), "structure", "civilian", "ground", "air"];
const SMALLEST_PIXELS = { ground: 2.4, air: 3.2 };
const LABEL_FROM_PIXELS = 7;
/** In pixels for a cell. From further out, an army's health bars would hide it. */
const LIFE_FROM_SCALE = 7;
const FIRING_CELLS = 14;

class Board {
  constructor(game, canvas, camera) {
    Object.assign(this, { game, canvas, camera, ground: new Ground(game), units: [] });
    this.sideColours = SIDES.map(themeColour);
    this.back = themeColour("back");
    for (const kind of Object.values(game.kinds)) kind.layer = LAYERS.indexOf(kind.role);
  }

  /** `squad` has the `members` and the `place` of the squad whose decision is shown, if there is one. */
  draw({ loop, view, units, squad, rally }) {
    const { game, camera } = this;
    const pen = (this.pen = sharpContext(this.canvas));
    pen.fillStyle = this.back;
    pen.fillRect(0, 0, camera.width, camera.height);
    pen.imageSmoothingEnabled = false;
    const ground = this.ground.paint(loop, game.sightsOf(view));
    pen.drawImage(
      ground,
      camera.left(0),
      camera.top(game.height),
      game.width * camera.scale,
      game.height * camera.scale,
    );
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", font: `600 10px ${FONT}` });

    this.units = units.filter((unit) => this.#place(unit)).sort((a, b) => a.kind.layer - b.kind.layer);
    if (squad) this.#halo(squad);
    for (const unit of this.units) {
      if (unit.dead) this.#cross(unit);
      else if (unit.kind.role === "effect") this.#effect(unit);
      else if (unit.kind.role in NEUTRAL_COLOURS) this.#neutral(unit);
      else this.#body(unit);
    }
    pen.globalAlpha = 1;
    this.#shots(units);
    for (const unit of this.units) {
      const hasRoom = camera.scale >= LIFE_FROM_SCALE || unit.kind.role === "structure";
      if (hasRoom && unit.life < unit.fullLife && unit.percentBuilt === 100 && !unit.dead) this.#life(unit);
    }
    if (rally) this.#flag(rally);
    if (squad) this.#banner(squad);
  }

  /** The topmost unit under a pixel or, failing that, the nearest within reach. */
  unitAt(left, top, reachPixels) {
    const gap = (unit) => Math.max(0, Math.hypot(unit.left - left, unit.top - top) - unit.size);
    const near = this.units.filter((unit) => !unit.dead && gap(unit) < reachPixels).reverse();
    return near.sort((a, b) => gap(a) - gap(b))[0];
  }

  /** Gives the unit its pixels, and says whether any of them are on the canvas. */
  #place(unit) {
    const { camera } = this;
    const size = (unit.size = Math.max(unit.kind.radius * camera.scale, SMALLEST_PIXELS[unit.kind.role] ?? 1.6));
    const [left, top] = ([unit.left, unit.top] = [camera.left(unit.x), camera.top(unit.y)]);
    return left > -size && top > -size && left < camera.width + size && top < camera.height + size;
  }

  #colour(unit) {
    return this.sideColours[unit.side] ?? NEUTRAL_COLOURS.obstacle;
  }

  #body(unit) {
    const { pen } = this;
    const { left, top, size, kind } = unit;
    pen.beginPath();
    if (kind.role === "structure") {
      pen.rect(left - 0.9 * size, top - 0.9 * size, 1.8 * size, 1.8 * size);
    } else if (kind.role === "air") {
      pen.moveTo(left, top - 1.3 * size);
      pen.lineTo(left + 1.15 * size, top + 0.75 * size);
      pen.lineTo(left - 1.15 * size, top + 0.75 * size);
      pen.closePath();
    } else {
      pen.arc(left, top, size, 0, 2 * Math.PI);
    }
    const isSeen = unit.display === Display.VISIBLE && !unit.unseen;
    const isFaint = unit.cloaked || unit.percentBuilt < 100;
    pen.globalAlpha = !isSeen ? 0.15 : isFaint ? 0.4 : kind.role === "structure" || kind.role === "civilian" ? 0.72 : 1;
    pen.fillStyle = this.#colour(unit);
    pen.fill();
    pen.globalAlpha = 1;
    pen.strokeStyle = isSeen ? this.back : pen.fillStyle;
    pen.lineWidth = isSeen ? 0.6 : 1;
    pen.stroke();
    if (size >= LABEL_FROM_PIXELS) {
      pen.fillStyle = isSeen && !isFaint ? this.back : "white";
      pen.fillText(kind.label, left, top + 0.5);
    }
  }

  #neutral({ left, top, size, kind }) {
    const {
      pen,
      camera: { scale },
    } = this;
    pen.globalAlpha = 0.6;
    pen.fillStyle = NEUTRAL_COLOURS[kind.role];
    pen.beginPath();
    if (!kind.cells?.length) pen.arc(left, top, size, 0, 2 * Math.PI);
    for (const [x, y] of kind.cells ?? []) pen.rect(left + x * scale, top - (y + 1) * scale, scale, scale);
    pen.fill();
  }

  #effect(unit) {
    const { pen } = this;
    pen.fillStyle = pen.strokeStyle = this.#colour(unit);
    pen.beginPath();
    pen.arc(unit.left, unit.top, unit.size, 0, 2 * Math.PI);
    Object.assign(pen, { globalAlpha: 0.15, lineWidth: 1 }).fill();
    pen.setLineDash([2, 2]);
    Object.assign(pen, { globalAlpha: 0.8 }).stroke();
    pen.setLineDash([]);
  }

  /** Eggs, larvae and summoned units die in the ordinary course of things. */
  #cross(unit) {
    const { pen } = this;
    const { left, top, kind } = unit;
    if (!kind.isLoss) return;
    const arm = Math.max(2.5, 0.7 * unit.size);
    Object.assign(pen, { globalAlpha: 0.9, strokeStyle: this.#colour(unit), lineWidth: 1.5 }).beginPath();
    for (const slant of [-arm, arm]) {
      pen.moveTo(left - arm, top - slant);
      pen.lineTo(left + arm, top + slant);
    }
    pen.stroke();
  }

  /** The game tells a player only its own units' targets. */
  #shots(units) {
    const { pen } = this;
    const byNumber = new Map(units.map((unit) => [unit.number, unit]));
    Object.assign(pen, { strokeStyle: "#ffffff70", lineWidth: 0.7 }).beginPath();
    for (const unit of units) {
      const target = unit.target && !unit.dead && byNumber.get(unit.target);
      if (!target || target.side !== 1 - unit.side || Math.hypot(target.x - unit.x, target.y - unit.y) > FIRING_CELLS)
        continue;
      pen.moveTo(unit.left, unit.top);
      pen.lineTo(target.left, target.top);
    }
    pen.stroke();
  }

  #life({ left, top, size, life, fullLife }) {
    const { pen } = this;
    const [share, half] = [life / fullLife, Math.max(3, 0.9 * size)];
    pen.fillStyle = this.back;
    pen.fillRect(left - half, top - size - 3, 2 * half, 2);
    pen.fillStyle = `hsl(${120 * share} 80% 55%)`;
    pen.fillRect(left - half, top - size - 3, 2 * half * share, 2);
  }

  #halo({ members, decision }) {
    const { pen, camera } = this;
    Object.assign(pen, { fillStyle: this.game.tacticColours.get(decision.tactic), globalAlpha: 0.4 }).beginPath();
    for (const { x, y, kind } of members) {
      const reach = (kind.radius + 0.4) * camera.scale + 3;
      pen.moveTo(camera.left(x) + reach, camera.top(y));
      pen.arc(camera.left(x), camera.top(y), reach, 0, 2 * Math.PI);
    }
    pen.fill();
  }

  #banner({ members, place: [x, y], decision }) {
    const { pen, camera } = this;
    const northmost = Math.max(y, ...members.map((unit) => unit.y));
    const [left, top] = [camera.left(x), camera.top(northmost + 1.2) - 12];
    pen.font = `700 12px ${FONT}`;
    const width = pen.measureText(decision.tactic).width + 10;
    pen.fillStyle = this.game.tacticColours.get(decision.tactic);
    pen.fillRect(left - width / 2, top - 8, width, 16);
    pen.fillStyle = this.back;
    pen.fillText(decision.tactic, left, top + 0.5);
  }

  #flag([x, y]) {
    const { pen, camera } = this;
    const [left, top] = [camera.left(x), camera.top(y)];
    Object.assign(pen, { fillStyle: "white", strokeStyle: "white", lineWidth: 1 }).beginPath();
    pen.moveTo(left, top);
    pen.lineTo(left, top - 12);
    pen.lineTo(left + 7, top - 9);
    pen.lineTo(left, top - 6);
    pen.fill();
    pen.stroke();
  }
}
