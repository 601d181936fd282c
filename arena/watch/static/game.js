// The game at any moment. Nothing here depends on the moment before, so a jump costs as little as a step.

const Display = { GONE: 0, VISIBLE: 1, SNAPSHOT: 2, HIDDEN: 3 };
const Alliance = { SELF: 1, NEUTRAL: 3 };
const CLOAKS = new Set([1, 2, 4]);
const NOBODY = 2;
const BOTH = 2;

const LONGEST_GLIDE_LOOPS = 32;
const LONGEST_GLIDE_CELLS = 5;
const DEATH_SHOWN_LOOPS = 45;
/** A squad decides every 5 seconds, so one that has been silent for this long has died or merged. */
const DECISION_LASTS_LOOPS = 160;
const TACTIC_COLOURS = [
  ["Attack", "#f0616d"],
  ["Explore", "#e5c14b"],
  ["Retreat", "#a592ff"],
  ["Conquer", "#4cc38f"],
];
const SPARE_COLOURS = ["#4fd1d9", "#f08fd0", "#b5d95b", "#d9a679"];

/** The last place from `first` up to `end` whose value is at most `bound`, or `first - 1`. */
function lastAtMost(values, bound, first = 0, end = values.length) {
  while (first < end) {
    const middle = (first + end) >> 1;
    if (values[middle] <= bound) first = middle + 1;
    else end = middle;
  }
  return first - 1;
}

/** What one side observed. */
class Sight {
  constructor(game, side, told) {
    Object.assign(this, told, { game, side });
  }

  frameAt(loop) {
    return Math.max(0, lastAtMost(this.loops, loop));
  }

  /** One bit for each cell. */
  plane(name, loop) {
    const { frames, bits } = this.planes[name];
    const row = lastAtMost(frames, this.frameAt(loop));
    return bits.subarray(row * bits.width, (row + 1) * bits.width);
  }

  /** The units that it knew of, and those that it has just seen die, which are `dead`. */
  unitsAt(loop) {
    const { units, starts, frame: frames, display } = this.tracks;
    const frame = this.frameAt(loop);
    const gap = this.loops[frame + 1] - this.loops[frame];
    const glide = gap <= LONGEST_GLIDE_LOOPS ? Math.max(0, loop - this.loops[frame]) / gap : 0;
    const found = [];
    for (let track = 0; track < units.length; track++) {
      const [first, end, number] = [starts[track], starts[track + 1], units[track]];
      const row = lastAtMost(frames, frame, first, end);
      if (row < first) continue;
      if (display[row] !== Display.GONE) {
        const moves = row + 1 < end && frames[row + 1] === frame + 1 && display[row + 1] !== Display.GONE;
        found.push(this.#unit(number, row, moves ? glide : 0));
      } else if (this.#hasJustDied(number, frames[row], loop)) {
        found.push({ ...this.#unit(number, row - 1, 0), dead: true });
      }
    }
    return found;
  }

  #hasJustDied(number, goneFrame, loop) {
    const died = this.game.deaths[number];
    return died > this.loops[goneFrame - 1] && died <= this.loops[goneFrame] && loop - died < DEATH_SHOWN_LOOPS;
  }

  #unit(number, row, glide) {
    const { tracks, game } = this;
    const steps = game.units.stepsPerCell;
    let [x, y] = [tracks.x[row] / steps, tracks.y[row] / steps];
    if (glide) {
      const [east, north] = [tracks.x[row + 1] / steps - x, tracks.y[row + 1] / steps - y];
      if (Math.hypot(east, north) < LONGEST_GLIDE_CELLS) [x, y] = [x + glide * east, y + glide * north];
    }
    const alliance = tracks.alliance[row];
    return {
      number,
      x,
      y,
      kind: game.kinds[tracks.kind[row]],
      side: alliance === Alliance.NEUTRAL ? NOBODY : alliance === Alliance.SELF ? this.side : 1 - this.side,
      display: tracks.display[row],
      life: tracks.life[row],
      fullLife: tracks.fullLife[row],
      percentBuilt: tracks.percentBuilt[row],
      cloaked: CLOAKS.has(tracks.cloak[row]),
      target: tracks.target[row],
      dead: false,
    };
  }
}

class Game {
  constructor(told) {
    Object.assign(this, told);
    this.sights = told.sights.map((sight, side) => new Sight(this, side, sight));
    this.lastLoop = this.sights[0].loops.at(-1);
    this.width = this.ground.height.width;
    this.height = this.ground.height.length / this.width;
    this.goalLoops = this.goals.map((goal) => goal.loop);
    this.decisionLoops = this.decisions.map((decision) => decision.loop);
    this.mainDecisions = this.decisions.filter((decision) => decision.main);
    this.changes = this.mainDecisions.filter(({ tactic }, at) => tactic !== this.mainDecisions[at - 1]?.tactic);
    const known = new Map(TACTIC_COLOURS);
    const tactics = new Set(this.decisions.flatMap((made) => [...made.utilities.map(([name]) => name), made.tactic]));
    const colourOf = (name, at) => known.get(name) ?? SPARE_COLOURS[at % SPARE_COLOURS.length];
    this.tacticColours = new Map([...tactics].map((name, at) => [name, colourOf(name, at)]));
  }

  clock(loop) {
    const seconds = Math.floor(loop / this.units.loopsPerSecond);
    return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  }

  /** The loop that a time such as `6:10` or `6:10.5` means, or null. A decision in that second is what is meant. */
  loopOf(time) {
    const match = /^\s*(\d+)(?::([0-5]\d)(\.\d+)?)?\s*$/.exec(time);
    if (!match) return null;
    const [, minutes, seconds = 0, fraction] = match;
    const exact = (60 * minutes + Number(seconds) + Number(fraction ?? 0)) * this.units.loopsPerSecond;
    if (fraction) return Math.round(exact);
    const start = Math.ceil(exact);
    const inSecond = ({ loop }) => this.clock(loop) === this.clock(start);
    return (this.changes.find(inSecond) ?? this.decisions.find(inSecond))?.loop ?? start;
  }

  /** `view` is a side, or BOTH. */
  sightsOf(view) {
    return view === BOTH ? this.sights : [this.sights[view]];
  }

  /** With both sights, each side's units are as their owner knew them, and those that the other missed are `unseen`. */
  unitsAt(loop, view) {
    if (view !== BOTH) return this.sights[view].unitsAt(loop);
    const known = this.sights.map((sight) => sight.unitsAt(loop));
    const seen = known.map((units) => new Set(units.map((unit) => unit.number)));
    const owned = known.flatMap((units, side) => units.filter((unit) => unit.side === side));
    for (const unit of owned) unit.unseen = !seen[1 - unit.side].has(unit.number);
    // A field that is gone lingers in the memory of a side that has not been back.
    const place = (unit) => `${unit.x} ${unit.y}`;
    const [ours, theirs] = known.map((units) => units.filter((unit) => unit.side === NOBODY && !unit.dead));
    const theirPlaces = new Set(theirs.map(place));
    const isPresent = (unit) => unit.display === Display.VISIBLE;
    return [
      ...ours.filter((unit) => isPresent(unit) || theirPlaces.has(place(unit))),
      ...theirs.filter(isPresent),
      ...owned,
    ];
  }

  goalAt(loop) {
    return this.goals[lastAtMost(this.goalLoops, loop)];
  }

  /** The decisions in force, one for each squad, the main squad's first. */
  decisionsAt(loop) {
    const standing = [];
    const commanded = new Set();
    for (let at = lastAtMost(this.decisionLoops, loop); loop - this.decisionLoops[at] < DECISION_LASTS_LOOPS; at--) {
      const decision = this.decisions[at];
      const taken = decision.units.filter((number) => commanded.has(number));
      if (2 * taken.length <= decision.units.length) standing.push(decision);
      for (const number of decision.units) commanded.add(number);
    }
    return standing.sort((a, b) => b.main - a.main);
  }
}
