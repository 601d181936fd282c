// The game over time: a lane for each thing that the bot decided or measured, and its value now.

const AXIS_PIXELS = 16;
const LANE_GAP_PIXELS = 2;
const LEAST_TICK_PIXELS = 60;
const TICK_SECONDS = [1, 5, 15, 30, 60, 120, 300, 600, 1800, 3600];
const STANCE_COLOURS = new Map([
  ["defend", "#5a4a94"],
  ["grow", "#2c6650"],
  ["press", "#8f3d48"],
]);

class Timeline {
  constructor(game, canvas, list) {
    Object.assign(this, { game, canvas });
    const { goals, decisions, mainDecisions } = game;
    const others = decisions.filter((decision) => !decision.main);
    const lanes = [
      goals.length && this.#strategyLane(),
      mainDecisions.length &&
        this.#tacticLane("Tactic", mainDecisions, 20, (now) => now.filter((each) => each.main).slice(0, 1)),
      others.length && this.#tacticLane("Other squads", others, 14, (now) => now.filter((each) => !each.main)),
      goals.some((goal) => goal.chance !== null) && this.#chanceLane(),
      this.#armyLane(),
    ];
    this.lanes = lanes.filter(Boolean).map((lane) => ({ ...lane, value: element("dd") }));
    for (const lane of this.lanes) {
      const row = list.appendChild(element("div", element("dt", lane.title), lane.value));
      row.style.height = `${lane.height + LANE_GAP_PIXELS}px`;
    }
    list.style.paddingBottom = `${AXIS_PIXELS}px`;
  }

  /** Only when its size changes. The playhead is the slider that lies over it. */
  draw() {
    const pen = (this.pen = sharpContext(this.canvas));
    pen.clearRect(0, 0, this.canvas.clientWidth, this.canvas.clientHeight);
    Object.assign(pen, { font: `11px ${FONT}`, textBaseline: "middle", textAlign: "left" });
    for (const lane of this.lanes) {
      pen.fillStyle = themeColour("panel");
      pen.fillRect(0, 0, this.canvas.clientWidth, lane.height);
      lane.draw(lane.height);
      pen.translate(0, lane.height + LANE_GAP_PIXELS);
    }
    this.#axis();
  }

  show(loop, decisions) {
    for (const lane of this.lanes) lane.value.replaceChildren(...lane.now(loop, decisions));
  }

  #left(loop) {
    return 1 + ((this.canvas.clientWidth - 2) * loop) / Math.max(1, this.game.lastLoop);
  }

  /** Coloured by the stance, which is also its name once the opening is over. */
  #strategyLane() {
    const { game } = this;
    const nameOf = ({ strategy, stance }) => (strategy === stance ? strategy : `${strategy}, ${stance}`);
    const changes = game.goals.filter((goal, at) => !at || nameOf(goal) !== nameOf(game.goals[at - 1]));
    const draw = (height) =>
      changes.forEach((goal, at) => {
        const [left, right] = [this.#left(goal.loop), this.#left(changes[at + 1]?.loop ?? game.lastLoop)];
        const name = nameOf(goal);
        this.pen.fillStyle = STANCE_COLOURS.get(goal.stance) ?? themeColour("line");
        this.pen.fillRect(left, 0, Math.max(1, right - left - 1), height);
        this.pen.fillStyle = themeColour("ink");
        if (this.pen.measureText(name).width + 6 < right - left) this.pen.fillText(name, left + 3, height / 2);
      });
    return { title: "Strategy", height: 20, draw, now: (loop) => [game.goalAt(loop)?.strategy ?? ""] };
  }

  #tacticLane(title, decisions, height, among) {
    const { game } = this;
    const draw = () => {
      for (const { loop, tactic, explored } of decisions) {
        const [left, right] = [loop, Math.min(loop + DECISION_LASTS_LOOPS, game.lastLoop)].map((at) => this.#left(at));
        this.pen.fillStyle = game.tacticColours.get(tactic);
        this.pen.fillRect(Math.floor(left), 0, Math.ceil(right - left), height);
        this.pen.fillStyle = "white";
        if (explored) this.pen.fillRect(Math.floor(left), 0, Math.ceil(right - left), 4);
      }
    };
    return {
      title,
      height,
      draw,
      now: (_, standing) => [
        among(standing)
          .map((each) => each.tactic)
          .join(", "),
      ],
    };
  }

  #chanceLane() {
    const { game } = this;
    const draw = (height) => {
      this.#curve([0, game.lastLoop], [0.5, 0.5], 1, height, themeColour("line"));
      this.#curve(
        game.goalLoops,
        game.goals.map((goal) => goal.chance),
        1,
        height,
        themeColour("ink"),
      );
    };
    const now = (loop) => [game.goalAt(loop) ? percent(game.goalAt(loop).chance) : ""];
    return { title: "Win probability", height: 44, draw, now };
  }

  #armyLane() {
    const { sights } = this.game;
    const most = Math.max(...sights.map((sight) => sight.figures.army.reduce((a, b) => Math.max(a, b), 1)));
    const draw = (height) => {
      for (const { loops, figures, side } of sights)
        this.#curve(loops, figures.army, most, height, themeColour(SIDES[side]));
    };
    const figure = (sight, loop) => element(`span.${SIDES[sight.side]}`, ` ${sight.figures.army[sight.frameAt(loop)]}`);
    return { title: "Army supply", height: 38, draw, now: (loop) => sights.map((sight) => figure(sight, loop)) };
  }

  #curve(loops, values, most, height, colour) {
    const { pen } = this;
    Object.assign(pen, { strokeStyle: colour, lineWidth: 1.4, lineJoin: "round" }).beginPath();
    loops.forEach((loop, at) => pen.lineTo(this.#left(loop), 1 + (height - 2) * (1 - values[at] / most)));
    pen.stroke();
  }

  #axis() {
    const { pen, game } = this;
    const lengths = TICK_SECONDS.map((seconds) => seconds * game.units.loopsPerSecond);
    const step = lengths.find((loops) => this.#left(loops) >= LEAST_TICK_PIXELS) ?? game.lastLoop;
    pen.fillStyle = themeColour("faint");
    for (let tick = 0; tick * step <= game.lastLoop; tick++) {
      const [left, time] = [this.#left(tick * step), game.clock(tick * step + 1)];
      pen.fillRect(left - 0.5, 0, 1, 5);
      if (left + 3 + pen.measureText(time).width < this.canvas.clientWidth)
        pen.fillText(time, left + 3, AXIS_PIXELS / 2);
    }
  }
}
