// Draws over the map: the bot's debug drawings, and the chosen unit with where it is going.

const DRAWN_TEXT_PIXELS = 11;

class Overlay {
  constructor(game, canvas, camera) {
    Object.assign(this, { game, canvas, camera });
  }

  draw({ loop, units, unit, hasDrawings }) {
    this.pen = sharpContext(this.canvas);
    Object.assign(this.pen, {
      lineWidth: 1,
      textAlign: "left",
      textBaseline: "top",
      font: `${DRAWN_TEXT_PIXELS}px ${FONT}`,
    });
    if (hasDrawings) this.#drawings(loop);
    if (unit) this.#chosen(unit, units, loop);
  }

  #pixel([x, y]) {
    return [this.camera.left(x), this.camera.top(y)];
  }

  #drawings(loop) {
    const { pen, camera } = this;
    const { drawings: all, units } = this.game;
    const drawing = lastAtMost(all.loops, loop);
    for (let at = all.starts[drawing]; at < all.starts[drawing + 1]; at++) {
      const [left, top] = this.#pixel([all.x[at], all.y[at]].map((steps) => steps / units.stepsPerCell));
      const other = [all.otherX[at], all.otherY[at]].map((steps) => steps / units.stepsPerCell);
      const [right, bottom] = this.#pixel(other);
      pen.fillStyle = pen.strokeStyle = `#${all.colour[at].toString(16).padStart(6, "0")}`;
      switch (all.shapeNames[all.shape[at]]) {
        case "line":
          this.#line([left, top], [right, bottom]);
          break;
        case "box":
          pen.strokeRect(left, top, right - left, bottom - top);
          break;
        case "sphere":
          this.#circle([left, top], other[0] * camera.scale);
          break;
        case "text":
          this.#text(all.texts[all.text[at]], left, top);
          break;
        case "screen": {
          const [across, down] = [all.x[at], all.y[at]].map((steps) => steps / all.stepsPerScreen);
          this.#text(all.texts[all.text[at]], across * camera.width, down * camera.height);
        }
      }
    }
  }

  /** A solid line leads to its order's target, and a dashed one to its mission's. */
  #chosen(unit, units, loop) {
    const { pen } = this;
    const from = this.#pixel([unit.x, unit.y]);
    const aimed = unit.aimUnit ? units.find((other) => other.number === unit.aimUnit) : null;
    const [aim, mission] = [aimed ? [aimed.x, aimed.y] : unit.aim, this.game.jobOf(unit.number, loop)?.target];
    Object.assign(pen, { strokeStyle: "white", lineWidth: 1.5 });
    this.#circle(from, unit.kind.radius * this.camera.scale + 5);
    if (aim) this.#line(from, this.#pixel(aim));
    pen.setLineDash([4, 4]);
    if (mission) this.#line(from, this.#pixel(mission));
    pen.setLineDash([]);
  }

  #line(from, to) {
    this.pen.beginPath();
    this.pen.moveTo(...from);
    this.pen.lineTo(...to);
    this.pen.stroke();
  }

  #circle(middle, radius) {
    this.pen.beginPath();
    this.pen.arc(...middle, radius, 0, 2 * Math.PI);
    this.pen.stroke();
  }

  #text(text, left, top) {
    text.split("\n").forEach((line, at) => this.pen.fillText(line, left, top + at * (DRAWN_TEXT_PIXELS + 1)));
  }
}
