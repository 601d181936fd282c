// How the two players stand: their economies, their armies, and what they are making.

const COLUMNS = [
  ["Minerals", "minerals"],
  ["Gas", "vespene"],
  ["Workers", "workers"],
  ["Army", "army"],
];

function showStanding(game, section, { loop, view, units }) {
  const rows = game.players.map((_, side) => {
    const sight = game.sights[side];
    if (sight)
      return row(named(game, side), ...COLUMNS.map(([, name]) => sight.figure(name, loop)), supplyOf(sight, loop));
    const lacking = Object.assign(element("td.faint", "not in this recording"), { colSpan: COLUMNS.length + 1 });
    return element("tr", element("th", named(game, side)), lacking);
  });
  const lists = game.players.flatMap((_, side) => {
    const title = view === BOTH || view === side ? ": " : ", in sight: ";
    const army = element("p.army", named(game, side), title, tally(armyOf(game, units, side)) || "no army");
    const making = game.sights[side] && (tally(productionOf(game, game.sights[side], loop)) || "nothing");
    return making ? [army, element("p.making", `Making: ${making}`)] : [army];
  });
  section.replaceChildren(table(["", ...COLUMNS.map(([title]) => title), "Supply"], rows), ...lists);
}

/** A name for each fighter, passengers included. */
function armyOf(game, units, side) {
  const own = units.filter((unit) => unit.side === side && !unit.dead && !game.hallucinations.has(unit.number));
  const kinds = own.flatMap((unit) => [unit.kind, ...unit.cargo.map(([, kind]) => game.kinds[kind])]);
  return kinds.filter((kind) => kind.isArmy).map((kind) => kind.family);
}

/** A name for each thing that is being made. What waits in a queue is not. */
function productionOf(game, sight, loop) {
  const own = sight.unitsAt(loop).filter((unit) => unit.side === sight.side && !unit.dead);
  return own.flatMap(({ kind, percentBuilt, orders }) => {
    if (percentBuilt < 100) return kind.value ? [kind.family] : [];
    const begun = orders.filter(([, hasProgress], at) => hasProgress || !at).map(([id]) => game.abilities[id]);
    return begun.flatMap(({ makes, count }) => (makes ? Array(count).fill(makes) : []));
  });
}
