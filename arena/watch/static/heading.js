// What is written once: the players, the result, the legends, and what the recording lacks.

const ENGINES = new Map([
  ["sim", "the simulator"],
  ["sc2", "StarCraft II"],
]);

function describe(game) {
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
    ...(game.sights[0].blocks.length ? [["supply-blocked", `${themeColour("bad")}90`]] : []),
  ];
  byId("tactics").replaceChildren(
    ...legend.map(([name, colour]) => element("span", swatch(colour), element("bdi", name))),
  );

  const note = (id, ...text) => Object.assign(byId(id), { hidden: false }).replaceChildren(...text);
  const { thinnedToLoops } = game.drawings;
  if (thinnedToLoops) note("thinned", `There are so many that they change only every ${thinnedToLoops} loops.`);
  if (game.sights.length > 1) return;
  const cause =
    game.players[1].isComputer && game.engine === "sc2"
      ? "StarCraft II does not tell what its computer player sees"
      : "The recording does not hold what the opponent saw";
  note("one-side", `${cause}, so its units show only where `, named(game, 0), " saw them.");
}
