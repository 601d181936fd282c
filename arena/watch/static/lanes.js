// What the timeline shows. A lane has a `title`, a `height`, a way to `draw` itself on a Strip, and its value `now`.

const STANCE_COLOURS = new Map([
  ["defend", "#5a4a94"],
  ["grow", "#2c6650"],
  ["press", "#8f3d48"],
]);
const BAND_PIXELS = 15;
const CURVE_PIXELS = 25;

/** Only observations with the score have it. */
const hasIncome = (sight) => sight.figures.income.some(Boolean);

function gameLanes(game) {
  const { goals, mainDecisions, sights } = game;
  const others = game.decisions.filter((decision) => !decision.main);
  const ofBoth = (title, name) =>
    curveLane(
      title,
      sights
        .filter((sight) => name !== "income" || hasIncome(sight))
        .map((sight) => figureCurve(sight, name, SIDES[sight.side])),
    );
  return [
    goals.length && strategyLane(game),
    mainDecisions.length &&
      tacticLane(game, "Tactic", mainDecisions, (now) => now.filter((each) => each.main).slice(0, 1)),
    others.length && tacticLane(game, "Other squads", others, (now) => now.filter((each) => !each.main)),
    goals.some((goal) => goal.chance !== null) && chanceLane(goals),
    fightLane(game),
    ofBoth("Army supply", "army"),
    ofBoth("Workers", "workers"),
    hasIncome(sights[0]) && ofBoth("Income", "income"),
    curveLane("Bank", [figureCurve(sights[0], "minerals", "minerals"), figureCurve(sights[0], "vespene", "gas")]),
    supplyLane(sights[0]),
  ].filter(Boolean);
}

/** A curve has `loops`, `values`, and the name of its colour in the style. */
const figureCurve = (sight, name, colour) => ({ loops: sight.loops, values: sight.figures[name], colour });

function curveLane(title, curves, height = CURVE_PIXELS) {
  const most = Math.max(...curves.map(({ values }) => values.reduce((a, b) => Math.max(a, b), 1)));
  const draw = (strip) => {
    for (const curve of curves.toReversed()) strip.curve(curve, most);
    strip.label(whole(most), 0, "faint");
  };
  const figure = ({ loops, values, colour }, loop) =>
    element(`span.${colour}`, ` ${whole(values[Math.max(0, lastAtMost(loops, loop))])}`);
  return { title, height, draw, now: ({ loop }) => curves.map((curve) => figure(curve, loop)) };
}

/** Coloured by the stance, which is also its name once the opening is over. */
function strategyLane(game) {
  const nameOf = ({ strategy, stance }) => (strategy === stance ? strategy : `${strategy}, ${stance}`);
  const changes = game.goals.filter((goal, at) => !at || nameOf(goal) !== nameOf(game.goals[at - 1]));
  const draw = (strip) =>
    changes.forEach((goal, at) => {
      const end = changes[at + 1]?.loop ?? game.lastLoop;
      strip.band(goal.loop, end, STANCE_COLOURS.get(goal.stance) ?? themeColour("line"));
      strip.label(nameOf(goal), goal.loop, "ink", end);
    });
  return { title: "Strategy", height: BAND_PIXELS, draw, now: ({ loop }) => [game.goalAt(loop)?.strategy ?? ""] };
}

function tacticLane(game, title, decisions, among) {
  const draw = (strip) => {
    for (const { loop, tactic, explored } of decisions) {
      const end = Math.min(loop + DECISION_LASTS_LOOPS, game.lastLoop);
      strip.band(loop, end, game.tacticColours.get(tactic));
      if (explored) strip.band(loop, end, "white", 0, 0.25);
    }
  };
  const now = ({ standing }) => [
    among(standing)
      .map((each) => each.tactic)
      .join(", "),
  ];
  return { title, height: BAND_PIXELS, draw, now };
}

function chanceLane(goals) {
  const draw = (strip) => {
    strip.curve({ loops: [0, goals.at(-1).loop], values: [0.5, 0.5], colour: "line" }, 1);
    strip.curve({ loops: goals.map((goal) => goal.loop), values: goals.map((goal) => goal.chance), colour: "ink" }, 1);
  };
  const now = ({ loop }) => [latest(goals, loop) ? percent(latest(goals, loop).chance) : ""];
  return { title: "Win probability", height: CURVE_PIXELS, draw, now };
}

/** The bot's losses hang from the middle, and its opponent's stand on it. Heights go by the root, so that a raid shows. */
function fightLane(game) {
  const most = Math.max(1, ...game.fights.flatMap(({ sides }) => sides.map((side) => side.lostValue)));
  const draw = (strip) => {
    for (const { start, end, sides } of game.fights) {
      const [own, other] = sides.map((side) => Math.sqrt(side.lostValue / most) / 2);
      strip.band(start, end, `${themeColour("bot")}c0`, 0.5, 0.5 + own);
      strip.band(start, end, `${themeColour("opponent")}c0`, 0.5 - other, 0.5);
    }
  };
  const now = ({ loop, fight }) =>
    loop <= fight?.end
      ? fight.sides.map((side, at) => element(`span.${SIDES[at]}`, ` ${game.lossOf(at, side.lostValue)}`))
      : [];
  return { title: "Fights: lost", height: 32, draw, now };
}

function supplyLane(sight) {
  const lane = curveLane("Supply", [figureCurve(sight, "supply", "bot"), figureCurve(sight, "supplyCap", "faint")]);
  const draw = (strip) => {
    for (const [start, end] of sight.blocks) strip.band(start, end, `${themeColour("bad")}90`);
    lane.draw(strip);
  };
  return { ...lane, draw, now: ({ loop }) => [supplyOf(sight, loop, " blocked")] };
}

function supplyOf(sight, loop, ifBlocked = "") {
  const supply = `${sight.figure("supply", loop)}/${sight.figure("supplyCap", loop)}`;
  return sight.isBlocked(loop) ? element("span.bad", supply + ifBlocked) : supply;
}
