// Lanes over the game's time, with each one's value now. The playhead is the slider that lies over them.

const AXIS_PIXELS = 14;
const LEAST_TICK_PIXELS = 50;
const TICK_SECONDS = [1, 5, 15, 30, 60, 120, 300, 600, 1800, 3600];

/** One lane's canvas. Times are loops, and heights are shares from the top. */
class Strip {
  constructor(game, canvas) {
    Object.assign(this, { game, pen: sharpContext(canvas), width: canvas.clientWidth, height: canvas.clientHeight });
    this.pen.clearRect(0, 0, this.width, this.height);
    Object.assign(this.pen, { font: `11px ${FONT}`, textBaseline: "top", lineWidth: 1.4, lineJoin: "round" });
  }

  left(loop) {
    return 1 + ((this.width - 2) * loop) / Math.max(1, this.game.lastLoop);
  }

  band(start, end, colour, top = 0, bottom = 1) {
    const left = Math.floor(this.left(start));
    this.pen.fillStyle = colour;
    this.pen.fillRect(
      left,
      top * this.height,
      Math.max(1, Math.ceil(this.left(end)) - left),
      (bottom - top) * this.height,
    );
  }

  curve({ loops, values, colour }, most) {
    Object.assign(this.pen, { strokeStyle: themeColour(colour) }).beginPath();
    loops.forEach((loop, at) => this.pen.lineTo(this.left(loop), 1 + (this.height - 2) * (1 - values[at] / most)));
    this.pen.stroke();
  }

  /** Only if it has room. */
  label(text, start, colour, end = this.game.lastLoop) {
    this.pen.fillStyle = themeColour(colour);
    const left = this.left(start) + 3;
    if (left + this.pen.measureText(text).width < this.left(end)) this.pen.fillText(text, left, 2);
  }
}

class Timeline {
  /** `box` holds a list and a slider. */
  constructor(game, box, lanes, onSeek) {
    Object.assign(this, { game, slider: box.querySelector("input") });
    const axis = { title: "", height: AXIS_PIXELS, draw: (strip) => this.#axis(strip), now: () => [] };
    this.lanes = [...lanes, axis].map((lane) => ({ ...lane, value: element("dd"), canvas: element("canvas") }));
    for (const { title, height, value, canvas } of this.lanes) {
      canvas.style.height = `${height}px`;
      if (title) canvas.style.background = "#ffffff0a";
      box.querySelector("dl").append(element("div", element("dt", title), value, canvas));
    }
    this.slider.max = game.lastLoop;
    this.slider.addEventListener("input", () => onSeek(Number(this.slider.value)));
    // A finger moves the slider as it lands. If it then scrolls the page, that was not meant.
    this.slider.addEventListener("pointerdown", () => (this.loopBeforeTouch = this.loop));
    this.slider.addEventListener("pointercancel", () => onSeek(this.loopBeforeTouch));
    new ResizeObserver(() => this.lanes.forEach((lane) => lane.draw(new Strip(game, lane.canvas)))).observe(box);
  }

  show(moment) {
    for (const lane of this.lanes) lane.value.replaceChildren(...lane.now(moment));
    this.slider.value = this.loop = moment.loop;
    this.slider.ariaValueText = this.game.clock(moment.loop);
  }

  #axis(strip) {
    const { game } = this;
    const lengths = TICK_SECONDS.map((seconds) => seconds * game.units.loopsPerSecond);
    const step = lengths.find((loops) => strip.left(loops) >= LEAST_TICK_PIXELS) ?? lengths.at(-1);
    for (let tick = 0; tick * step <= game.lastLoop; tick++) {
      strip.band(tick * step, 0, themeColour("faint"), 0, 0.4);
      strip.label(game.clock(tick * step + 1), tick * step, "faint");
    }
  }
}
