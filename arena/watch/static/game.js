// The game at any moment: both sights, and what the bot said.

const BOTH = 2;
/** A squad decides every 5 seconds, so one that has been silent for this long has died or merged. */
const DECISION_LASTS_LOOPS = 160;
const TACTIC_COLOURS = [
  ["Attack", "#f0616d"],
  ["Explore", "#e5c14b"],
  ["Retreat", "#a592ff"],
  ["Conquer", "#4cc38f"],
];
const SPARE_COLOURS = ["#4fd1d9", "#f08fd0", "#b5d95b", "#d9a679"];

/** Of entries that each have a `loop`, the one in force. */
const latest = (entries, loop) => entries.findLast((entry) => entry.loop <= loop);

class Game {
  constructor(told) {
    Object.assign(this, told);
    this.sights = told.sights.map((sight, side) => new Sight(this, side, sight));
    this.lastLoop = this.sights[0].loops.at(-1);
    this.width = this.ground.height.width;
    this.height = this.ground.height.length / this.width;
    this.hallucinations = new Set(told.hallucinations);
    this.decisionLoops = this.decisions.map((decision) => decision.loop);
    this.mainDecisions = this.decisions.filter((decision) => decision.main);
    this.changes = this.mainDecisions.filter(({ tactic }, at) => tactic !== this.mainDecisions[at - 1]?.tactic);
    const known = new Map(TACTIC_COLOURS);
    const tactics = new Set(this.decisions.flatMap((made) => [...made.utilities.map(([name]) => name), made.tactic]));
    const colourOf = (name, at) => known.get(name) ?? SPARE_COLOURS[at % SPARE_COLOURS.length];
    this.tacticColours = new Map([...tactics].map((name, at) => [name, colourOf(name, at)]));
  }

  secondsOf(loops) {
    return Math.round(loops / this.units.loopsPerSecond);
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

  /** With both sights, each side's units are as their owner knew them, and those that the bot missed are `unseen`. */
  unitsAt(loop, view) {
    if (view !== BOTH) return this.sights[view].unitsAt(loop);
    const known = this.sights.map((sight) => sight.unitsAt(loop));
    const isPresent = (unit) => unit.display === Display.VISIBLE;
    const seen = new Set(known[0].filter(isPresent).map((unit) => unit.number));
    const owned = known.flatMap((units, side) => units.filter((unit) => unit.side === side));
    // A field that is gone lingers in the memory of a side that has not been back.
    const place = (unit) => `${unit.x} ${unit.y}`;
    const [ours, theirs] = known.map((units) => units.filter((unit) => unit.side === NOBODY && !unit.dead));
    const theirPlaces = new Set(theirs.map(place));
    return [
      ...ours.filter((unit) => isPresent(unit) || theirPlaces.has(place(unit))),
      ...theirs.filter(isPresent),
      ...owned.map((unit) => (seen.has(unit.number) ? unit : { ...unit, unseen: true })),
    ];
  }

  goalAt(loop) {
    return latest(this.goals, loop);
  }

  /** The fight that began last. Of several that go on, the costliest. */
  fightAt(loop) {
    const begun = this.fights.filter((fight) => fight.start <= loop);
    const cost = ({ sides }) => sides[0].lostValue + sides[1].lostValue;
    const open = begun.filter((fight) => loop <= fight.end).sort((a, b) => cost(b) - cost(a));
    return begun.findLast((fight) => fight.start === loop) ?? open[0] ?? begun.at(-1);
  }

  /** A side's losses as text. Without deaths, what the opponent lost cannot be told from what left the bot's sight. */
  lossOf(side, value) {
    return side && this.lacksDeaths ? "unknown" : whole(value);
  }

  /** What the bot last said of one of its units, if it has said anything. */
  jobOf(number, loop) {
    const { jobs } = this;
    const [first, end] = [number - 1, number].map((bound) => lastAtMost(jobs.number, bound) + 1);
    const row = lastAtMost(jobs.loop, loop, first, end);
    if (row < first) return undefined;
    const [role, operation, behaviour, mode] = jobs.names[jobs.job[row]];
    return { role, operation, behaviour, mode, target: mode ? [jobs.x[row], jobs.y[row]] : null };
  }

  /** A place in the API's coordinates, which a bot's own logs have. */
  coordinates([x, y]) {
    return `(${Math.round(x + this.origin[0])}, ${Math.round(y + this.origin[1])})`;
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
