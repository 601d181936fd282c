// The panels that list moments, each with a link: what went wrong, the fights, the operations and the chat.
// `link(loop, options)` makes a link that reads as the time, and may name a `tab` and a `place`.

class ReviewPanel {
  constructor(game, link) {
    const items = game.findings.map(({ loop, title, text, tab, place }) =>
      element("li", link(loop, { tab, place }), element("b", `${title}. `), text),
    );
    const nothing = element(
      "p.faint",
      "No costly fight, long supply block, floated money or misjudged army was found.",
    );
    const sparse = "The recording lacks most deaths. A unit of the bot's that vanished for good is counted as lost.";
    if (game.lacksDeaths) for (const id of ["review", "fights"]) byId(id).prepend(element("p.marked", sparse));
    this.lost = element("div");
    byId("review").append(
      element("h2", "What went wrong"),
      items.length ? element("ol", ...items) : nothing,
      this.lost,
    );
    this.game = game;
  }

  show({ loop }) {
    const { game } = this;
    const losses = game.losses.filter((loss) => loss.loop <= loop);
    const ofSide = (side) => {
      const own = losses.filter((loss) => loss.side === side);
      const value = game.lossOf(
        side,
        own.reduce((sum, loss) => sum + loss.value, 0),
      );
      return element(
        "p",
        named(game, side),
        `, ${value}`,
        own.length ? `: ${tally(own.map((loss) => loss.name))}` : "",
      );
    };
    refill(this.lost, losses.length, () =>
      losses.length ? [element("h2", "Losses so far"), ofSide(0), ofSide(1)] : [],
    );
  }
}

class FightPanel {
  constructor(game, link) {
    this.game = game;
    this.rows = game.fights.map(({ start, end, place, sides, estimate }) =>
      row(
        link(start, { tab: "fights", place }),
        `${game.secondsOf(end - start)} s`,
        ...sides.map((side, at) => element(`span.${SIDES[at]}`, game.lossOf(at, side.lostValue))),
        estimate ? percent(estimate.odds) : "",
      ),
    );
    const list = Object.assign(table(["Fight", "Length", "Lost", "Killed", "Estimate"], this.rows), {
      id: "fight-list",
    });
    if (this.rows.length) byId("fights").append(list);
  }

  show({ fight }) {
    const at = this.game.fights.indexOf(fight);
    refill(byId("fight"), at, () => {
      this.rows.forEach((line, other) => line.classList.toggle("chosen", other === at));
      return fight
        ? this.#account(fight)
        : [element("p.faint", this.rows.length ? "No fight has begun yet." : "There was no fight.")];
    });
  }

  #account({ start, end, sides, estimate, undetected }) {
    const { game } = this;
    const worth = (value, counts) =>
      counts.length ? element("span", element("b", whole(value)), `: ${listed(counts)}`) : "nothing";
    const rows = [
      row("Army", ...sides.map((side) => worth(side.armyValue, side.army))),
      row("Lost", ...sides.map((side, at) => (at && game.lacksDeaths ? "unknown" : worth(side.lostValue, side.lost)))),
    ];
    const expected = estimate
      ? `At ${game.clock(estimate.loop)} the bot's fight estimate gave it ${percent(estimate.odds)}, where 50% is even: ` +
        `for ${whole(estimate.values[0])} of its own against the ${whole(estimate.values[1])} that it knew of there.`
      : "The recording has no fight estimate for it.";
    const chances = [start, end].map((loop) => game.goalAt(loop)?.chance ?? null);
    return [
      element("h2", `Fight from ${game.clock(start)} to ${game.clock(end)}`),
      Object.assign(table(["", named(game, 0), named(game, 1)], rows), { className: "prose" }),
      element(
        "p",
        expected,
        estimate?.left.length
          ? ` The fight model expected ${percent(estimate.left[0])} of its own and ${percent(estimate.left[1])} of theirs to be left.`
          : "",
        chances.includes(null)
          ? ""
          : ` Its win probability went from ${percent(chances[0])} to ${percent(chances[1])}.`,
      ),
      undetected.length && element("p.marked", `Not detected: ${undetected.join(", ")}.`),
      element(
        "p.faint",
        "An army is all that took part at any time. Figures are minerals plus gas.",
        game.sights.length > 1 ? "" : " Only the enemies that the bot saw are counted.",
      ),
    ];
  }
}

class OperationPanel {
  constructor(game, link) {
    this.game = game;
    const rows = game.operations.map(({ name, start, end, ending, lost, killed }) =>
      row(
        link(start, { tab: "operations" }),
        name,
        ending ? `${ending} at ${game.clock(end)}` : "",
        whole(lost),
        whole(killed),
      ),
    );
    const list = Object.assign(table(["Began", "Operation", "Ended", "Lost", "Killed"], rows), { className: "prose" });
    if (rows.length) byId("operations").append(list);
  }

  show({ loop }) {
    const now = latest(this.game.operationStates, loop);
    const nothing =
      "The recording tells of no operation at this moment. CARL offers those in OperationSettings.enabled.";
    refill(byId("operations-now"), now?.loop, () => [
      now?.states.length ? facts(now.states) : element("p.faint", nothing),
    ]);
  }
}

class ChatPanel {
  constructor(game, link) {
    this.lines = game.chat.map(({ loop, side, text }) => ({
      loop,
      item: element("li", link(loop, { tab: "chat" }), named(game, side), ": ", element("bdi.said", text)),
    }));
    for (const { item } of this.lines) byId("chat").querySelector("ol").append(item);
  }

  show({ loop: now }) {
    for (const { loop, item } of this.lines) item.classList.toggle("later", loop > now);
  }
}
