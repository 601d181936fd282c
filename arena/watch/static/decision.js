// One decision in full: the choice, what it was made from, and the cases that answered.

/** A feature that has changed by this much since the squad's last decision is marked. */
const MOVED = 0.1;
/** So is a case's feature that differs from the squad's by this much. */
const UNLIKE = 0.15;

class DecisionPanel {
  constructor(game, squads, account, onChoose) {
    Object.assign(this, { game, squads, account, onChoose });
    account.classList.toggle("used", game.decisions.length > 0);
  }

  /** `standing` are the decisions in force, and `chosen` is the one to show. */
  show(standing, chosen) {
    const key = [chosen, ...standing].map((each) => this.game.decisions.indexOf(each)).join();
    if (key === this.key) return;
    this.key = key;
    const tabs = standing.length > 1 ? standing.map((each) => this.#tab(each, each === chosen)) : [];
    this.squads.replaceChildren(...tabs);
    this.account.replaceChildren(...(chosen ? this.#account(chosen) : this.#nothing()));
  }

  #nothing() {
    const why = this.game.decisions.length
      ? "The bot has no squad now. Use Decision › to go to the next one."
      : "This recording has no tactical decisions. CARL, or a bot built on it, makes them once it has an army.";
    return [element("h2", "No decision"), element("p.faint", why)];
  }

  #tab(decision, isChosen) {
    const colour = swatch(this.game.tacticColours.get(decision.tactic));
    const tab = button(() => this.onChoose(decision), colour, `${decision.units.length} units`);
    tab.title = `${decision.main ? "The main squad" : "Another squad"}: ${decision.tactic}`;
    tab.setAttribute("aria-pressed", isChosen);
    return tab;
  }

  #tactic(name) {
    return [swatch(this.game.tacticColours.get(name)), element("bdi", name)];
  }

  #account(decision) {
    const { game } = this;
    const before = game.decisions[decision.before];
    const numbers = new Set(decision.units);
    const members = game.unitsAt(decision.loop, 0).filter((unit) => numbers.has(unit.number));
    const squad = `${decision.main ? "Main squad" : "Another squad"}: ${tally(members) || `${numbers.size} units`}.`;
    const since = before
      ? ` Since ${before.tactic} at ${game.clock(before.loop)}: reward ${this.#signed(decision.reward)}.`
      : "";
    return [
      element("h2", ...this.#tactic(decision.tactic), ` at ${game.clock(decision.loop)}`),
      element("p.why", decision.why),
      element("p.faint", squad + since),
      this.#choice(decision),
      this.#cases(decision, before),
    ];
  }

  /** Each tactic's prior, its utility in the cases, any curiosity about it, and their sum, which decides. */
  #choice({ prior, utilities, curiosity, tactic: chosen }) {
    const terms = { Prior: prior, Cases: utilities };
    if (curiosity.some(([, figure]) => figure)) terms.Curiosity = curiosity;
    const termsOf = (at) => Object.values(terms).map((term) => term[at][1]);
    const sums = utilities.map((_, at) => termsOf(at).reduce((sum, figure) => sum + figure));
    const possible = sums.filter((sum) => Math.abs(sum) < this.game.units.endless / 2);
    const [least, most] = [Math.min(...possible), Math.max(...possible)];
    const rows = utilities.map(([tactic], at) => {
      const bar = element("span");
      bar.style.background = this.game.tacticColours.get(tactic);
      bar.style.width = percent(Math.min(1, Math.max(0, (sums[at] - least) / (most - least) || 0)));
      const figures = [...termsOf(at), sums[at]].map((figure) => element("td", this.#signed(figure)));
      const cells = [element("th", ...this.#tactic(tactic)), ...figures, element("td.bar", bar)];
      return element(tactic === chosen ? "tr.chosen" : "tr", ...cells);
    });
    return Object.assign(table(["Tactic", ...Object.keys(terms), "Sum", ""], rows), { id: "choice" });
  }

  /** The squad's features beside each case's, and under them how the cases' utilities make the squad's. */
  #cases({ features, utilities, cases, tactic: chosen }, before) {
    const row = (tag, title, earlier, now, cells) =>
      element(tag, element("th", ...title), element("td.faint", earlier), element("td.now", now), ...cells);
    const plain = (figure) => figure?.toFixed(2) ?? "";
    const featureRows = features.map(([name, value], at) => {
      const earlier = before?.features[at]?.[1];
      const held = cases.map((each) => each.state[at]?.[1]);
      const cells = held.map((figure) =>
        element(Math.abs(figure - value) >= UNLIKE ? "td.unlike" : "td", plain(figure)),
      );
      return row(Math.abs(value - earlier) >= MOVED ? "tr.moved" : "tr", [name], plain(earlier), plain(value), cells);
    });
    const weightRows = [
      row(
        "tr",
        ["distance"],
        "",
        "",
        cases.map((each) => element("td", plain(each.distance))),
      ),
      row(
        "tr",
        ["weight"],
        "",
        "",
        cases.map((each) => element("td", percent(each.share))),
      ),
    ];
    const utilityRows = utilities.map(([tactic, utility], at) => {
      const cells = cases.map((each) => element("td", this.#signed(each.utilities[at]?.[1])));
      const earlier = this.#signed(before?.utilities[at]?.[1]);
      return row(tactic === chosen ? "tr.chosen" : "tr", this.#tactic(tactic), earlier, this.#signed(utility), cells);
    });
    const evidenceRows = utilities.map(([tactic], at) => {
      const cells = cases.map((each) => element("td.faint", each.evidence[at]?.[1].toFixed(1) ?? ""));
      return row("tr", [`evidence for ${tactic}`], "", "", cells);
    });
    const titles = cases.map((each) => (each.isNew ? "New" : `#${each.number}`));
    const head = ["Feature", "Before", "Now", ...titles];
    return Object.assign(table(head, featureRows, weightRows, utilityRows, evidenceRows), { id: "cases" });
  }

  #signed(figure) {
    if (figure === undefined) return "";
    const size = Math.abs(figure) > this.game.units.endless / 2 ? "∞" : Math.abs(figure).toFixed(2);
    return size === "0.00" ? size : (figure < 0 ? "−" : "+") + size;
  }
}
