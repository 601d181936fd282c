// What the bot believed of the enemy, beside the truth.

const BELIEF_PIXELS = 44;

class EnemyPanel {
  constructor(game, onSeek) {
    this.game = game;
    const loops = game.beliefs.map((belief) => belief.loop);
    const lanes = (game.beliefs[0]?.figures ?? []).map(([name, , truth], at) => {
      const curve = (column, colour) => ({
        loops,
        values: game.beliefs.map((each) => each.figures[at]?.[column] ?? 0),
        colour,
      });
      const curves = truth === null ? [curve(1, "bot")] : [curve(1, "bot"), curve(2, "opponent")];
      return curveLane(name, curves, BELIEF_PIXELS);
    });
    this.timeline = new Timeline(game, byId("belief-curves"), lanes, onSeek);
    byId("belief-curves").hidden = !lanes.length;
    const truth =
      game.sights.length > 1 ? [", and ", element("span.opponent", "the truth")] : [". The recording lacks the truth"];
    if (lanes.length)
      byId("enemy").prepend(
        element(
          "p",
          element("span.bot", "What the bot believed"),
          ...truth,
          ". ",
          element("span.faint", "Army value is in the bot's own measure, in which gas counts for more."),
        ),
      );
  }

  show(moment) {
    this.timeline.show(moment);
    const belief = latest(this.game.beliefs, moment.loop);
    refill(byId("belief"), belief?.loop, () => (belief ? this.#account(belief) : this.#nothing()));
  }

  #nothing() {
    return [element("p.faint", "The recording holds no belief for this moment. A bot built on CARL tells its own.")];
  }

  #account({ units, threats }) {
    const rows = units.map(([name, known, truth]) =>
      row(name, known, truth === null ? "unknown" : element(truth === known ? "span" : "span.marked", truth)),
    );
    return [
      element("p", `Threats that it read: ${threats.join(", ") || "none"}.`),
      rows.length && table(["Enemy army", "Seen, and not seen to die", "True"], rows),
    ];
  }
}
