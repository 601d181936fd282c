// How the two players stand, and what they have said.

const COLUMNS = [
  ["Minerals", "minerals"],
  ["Gas", "vespene"],
  ["Workers", "workers"],
  ["Army", "army"],
];

function showStanding(game, section, loop, view, units) {
  const rows = game.players.map((_, side) => {
    const sight = game.sights[side];
    const figure = (name) => sight.figures[name][sight.frameAt(loop)];
    const cells = sight
      ? [...COLUMNS.map(([, name]) => figure(name)), `${figure("supply")}/${figure("supplyCap")}`].map((text) =>
          element("td", text),
        )
      : [Object.assign(element("td.faint", "not in this recording"), { colSpan: COLUMNS.length + 1 })];
    return element("tr", element("th", named(game, side)), ...cells);
  });
  const armies = game.players.map((_, side) => {
    const army = units.filter((unit) => unit.side === side && unit.kind.isArmy && !unit.dead);
    const title = view === BOTH || view === side ? ", on the map: " : ", in sight: ";
    return element("p", named(game, side), title, tally(army) || "no army");
  });
  section.replaceChildren(table(["", ...COLUMNS.map(([title]) => title), "Supply"], rows), ...armies);
}

class Chat {
  constructor(game, section, onSeek) {
    this.lines = game.chat.map(({ loop, side, text }) => {
      const time = button(() => onSeek(loop), game.clock(loop));
      return { loop, item: element("li", time, named(game, side), ": ", element("bdi.said", text)) };
    });
    for (const { item } of this.lines) section.querySelector("ol").append(item);
    section.hidden = !this.lines.length;
  }

  show(now) {
    for (const { loop, item } of this.lines) item.classList.toggle("later", loop > now);
  }
}
