// One decision in full: the choice, what it was made from, and the cases that answered.

/** A feature that has changed by this much since the squad's last decision is marked. */
const MOVED = 0.1;
/** So is a case's feature that differs from the squad's by this much. */
const UNLIKE = 0.15;
/** Less than this is left over by rounding. */
const LEAST_DOUBT = 0.002;

class DecisionPanel {
  constructor(game, onChoose) {
    Object.assign(this, { game, onChoose });
    byId("terms").hidden = !game.decisions.length;
  }

  /** `standing` are the decisions in force, and `decision` is the one to show. */
  show({ standing, decision: chosen }) {
    const keyOf = (...decisions) => decisions.map((each) => this.game.decisions.indexOf(each));
    byId("squads").hidden = standing.length < 2;
    refill(byId("squads"), keyOf(chosen, ...standing), () => standing.map((each) => this.#tab(each, each === chosen)));
    refill(byId("account"), keyOf(chosen), () => (chosen ? this.#account(chosen) : this.#nothing()));
  }

  #nothing() {
    const why = this.game.decisions.length
      ? "The bot has no squad now. Use Decision › to go to the next one."
      : "This recording has no tactical decisions. CARL, or a bot built on it, makes them once it has an army.";
    return [element("h2", "No decision"), element("p.faint", why)];
  }

  #tab(decision, isChosen) {
    const colour = swatch(this.game.tacticColours.get(decision.tactic));
    const tab = button(
      () => this.onChoose(decision),
      colour,
      `${decision.units.length} unit${decision.units.length === 1 ? "" : "s"}`,
    );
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
    const squad = `${decision.main ? "Main squad" : "Another squad"}: ${tally(members.map((unit) => unit.kind.family)) || `${numbers.size} units`}.`;
    const since = before
      ? ` Since ${before.tactic} at ${game.clock(before.loop)}: reward ${this.#signed(decision.reward)}.`
      : "";
    return [
      element("h2", ...this.#tactic(decision.tactic), ` at ${game.clock(decision.loop)}`),
      element("p.why", decision.why),
      element("p.faint", squad + since),
      !decision.operation && this.#choice(decision),
      ...(decision.cases.length ? this.#weights(decision) : []),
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

  /** How the cases' utilities make the squad's: each column sums to its last row. */
  #weights({ utilities, cases }) {
    const term = (weight, utility) => (weight ? `${percent(weight, 1)} ×\u00a0${this.#signed(utility)}` : "–");
    const hasWeights = cases.every((each) => each.weights);
    const caseRows = cases.map((each, rank) => {
      const cells = each.utilities.map(([, utility], at) =>
        hasWeights ? term(each.weights[at][1], utility) : this.#signed(utility),
      );
      return row(`${rank + 1}: ${each.isNew ? "New" : `#${each.number}`}`, ...cells);
    });
    const doubts = utilities.map(([, utility], at) => {
      const weights = cases.map((each) => each.weights?.[at][1] ?? 0);
      const left = weights.reduce((rest, weight) => rest - weight, 1);
      const owed = cases.reduce((rest, each, rank) => rest - weights[rank] * each.utilities[at][1], utility);
      return left >= LEAST_DOUBT ? term(left, owed / left) : "–";
    });
    const sum = row("Cases", ...utilities.map(([, utility]) => this.#signed(utility)));
    sum.className = "chosen";
    const head = ["Case", ...utilities.map(([tactic]) => element("span", ...this.#tactic(tactic)))];
    const made = table(head, hasWeights ? [...caseRows, row("Doubt", ...doubts)] : caseRows, [sum]);
    const caption = hasWeights
      ? "Each case's weight × its utility"
      : "Each case's utility. This recording lacks the weights, which come from nearness, evidence and doubt.";
    return [element("div.faint", caption), wide("weights", "How the cases make the utilities", made)];
  }

  /** The squad's features beside each case's, and what each case's weight comes from. */
  #cases({ features, utilities, cases }, before) {
    const line = (tag, title, earlier, now, cells) =>
      element(
        tag,
        element("th", element("bdi", title)),
        element("td.faint", earlier),
        element("td.now", now),
        ...cells,
      );
    const plain = (figure) =>
      figure
        ?.toFixed(2)
        .replace(/^0\./, ".")
        .replace(/^1\.00$/, "1") ?? "";
    const featureRows = features.map(([name, value], at) => {
      const earlier = before?.features[at]?.[1];
      const held = cases.map((each) => each.state[at]?.[1]);
      const cells = held.map((figure) =>
        element(Math.abs(figure - value) >= UNLIKE ? "td.marked" : "td", plain(figure)),
      );
      return line(Math.abs(value - earlier) >= MOVED ? "tr.moved" : "tr", name, plain(earlier), plain(value), cells);
    });
    const ofCases = (title, read) =>
      line(
        "tr",
        title,
        "",
        "",
        cases.map((each) => element("td", read(each))),
      );
    const evidence = (figure = 0) => figure.toFixed(figure < 9.95 ? 1 : 0);
    const weightRows = [
      ofCases("distance", (each) => plain(each.distance)),
      ofCases("share of nearness", (each) => plain(each.share)),
      ...utilities.map(([tactic], at) => ofCases(`evidence: ${tactic}`, (each) => evidence(each.evidence[at]?.[1]))),
    ];
    const head = ["Feature", "Was", "Now", ...cases.map((_, rank) => rank + 1)];
    return wide(
      "cases",
      "The features of the squad and the cases",
      table(head, featureRows, cases.length ? weightRows : []),
    );
  }

  #signed(figure) {
    if (figure === undefined) return "";
    const size = Math.abs(figure) > this.game.units.endless / 2 ? "∞" : Math.abs(figure).toFixed(2);
    return size === "0.00" ? size : (figure < 0 ? "−" : "+") + size;
  }
}
