// One unit: what the game says of it, and what the bot says it is for.

/** The unit of this number or, for a passenger, a stand-in at the place of its `transport`. */
function findUnit(game, units, number) {
  const found = units.find((unit) => unit.number === number);
  const transport = !found && units.find((unit) => !unit.dead && unit.cargo.some(([aboard]) => aboard === number));
  if (!transport) return found;
  const kind = game.kinds[transport.cargo.find(([aboard]) => aboard === number)[1]];
  return { ...transport, number, kind, transport, fullLife: 0, orders: [], cargo: [], aim: null, aimUnit: 0 };
}

function stateOf(game, unit) {
  const isOwned = unit.side !== NOBODY && unit.kind.role !== "effect";
  if (unit.dead) return ["dead"];
  return [
    unit.fullLife > 0 && `${Math.min(unit.life, unit.fullLife)}/${unit.fullLife} health and shields`,
    isOwned && unit.display === Display.VISIBLE && unit.percentBuilt < 100 && `${unit.percentBuilt}% built`,
    isOwned && unit.display === Display.SNAPSHOT && "as last seen",
    unit.display === Display.HIDDEN ? "not detected" : unit.cloaked && "cloaked",
    unit.unseen && "not seen by the bot",
    unit.transport && `inside its ${unit.transport.kind.family}`,
    game.hallucinations.has(unit.number) && "a hallucination",
  ].filter(Boolean);
}

/** Such as `Train Marine 40%, then Train Marine`. */
function ordersOf(game, { orders, percentDone, aim, aimUnit }, units) {
  const aimed = aimUnit && units.find((other) => other.number === aimUnit);
  const target = aimed ? ` ${aimed.kind.name}` : aim ? ` at ${game.coordinates(aim)}` : "";
  const said = orders.map(([id, hasProgress], at) => {
    const { name } = game.abilities[id];
    return at ? `${hasProgress ? "and" : "then"} ${name}` : name + (hasProgress ? ` ${percentDone}%` : target);
  });
  return said.join(", ");
}

const cargoOf = (game, unit) => tally(unit.cargo.map(([, kind]) => game.kinds[kind].family));

/** What a pointer on the unit shows. */
function tipOf(game, unit, { loop, units }) {
  const job = game.jobOf(unit.number, loop);
  const lines = [
    ordersOf(game, unit, units),
    unit.cargo.length && `Carries ${cargoOf(game, unit)}`,
    job && [job.role, job.operation, job.behaviour].filter(Boolean).join(", "),
  ];
  const state = stateOf(game, unit).map((fact) => `, ${fact}`);
  return [
    element(`b.${SIDES[unit.side] ?? "faint"}`, unit.kind.name),
    ...state,
    ...lines.filter(Boolean).map((line) => element("div", line)),
  ];
}

class UnitPanel {
  constructor(game, onChoose) {
    Object.assign(this, { game, list: byId("pick") });
    this.list.addEventListener("change", () => onChoose(Number(this.list.value)));
  }

  show(moment) {
    const { game, list } = this;
    const { loop, units, unit } = moment;
    // While it has the focus it stays as it is, or playback would shift it under the reader.
    if (document.activeElement !== list || !list.length) this.#fill(moment);
    if (!unit) {
      const text = moment.number
        ? "The chosen unit is not on the map at this moment."
        : "Click a unit, or choose one above.";
      return byId("unit-facts").replaceChildren(element("p.faint", text));
    }
    const job = game.jobOf(unit.number, loop);
    const decision = moment.standing.find((each) => each.units.includes(unit.number));
    const hasOrders =
      !unit.dead && !unit.transport && unit.side !== NOBODY && (moment.view === BOTH || moment.view === unit.side);
    const operation = latest(game.operationStates, loop)?.states.find(([name]) => name === job?.operation);
    const told = facts([
      ["State", stateOf(game, unit).join(", ")],
      ["Place", game.coordinates([unit.x, unit.y])],
      ["Order", hasOrders && (ordersOf(game, unit, units) || "none")],
      ["Cargo", cargoOf(game, unit)],
      ["Role", job && (job.role || "none yet")],
      ["Tactic", decision && `${decision.tactic}, chosen at ${game.clock(decision.loop)}`],
      ["Operation", operation?.join(", ") ?? job?.operation],
      ["Mission", job?.mode && `${job.mode} at ${game.coordinates(job.target)}`],
      ["Behaviour", job && (job.behaviour || "none has acted")],
    ]);
    const lacking =
      unit.side === 0 && !game.jobs.number.length
        ? "This recording has no roles or behaviours. A bot built on CARL tells them."
        : "";
    byId("unit-facts").replaceChildren(
      element(`h2.${SIDES[unit.side] ?? "faint"}`, unit.kind.name),
      told,
      element("p.faint", lacking),
    );
  }

  /** The players' units and passengers, by side and by role. */
  #fill({ loop, units, number: chosen }) {
    const { game } = this;
    const groups = new Map();
    const owned = units.filter((unit) => unit.side !== NOBODY && !unit.dead && unit.kind.role !== "effect");
    for (const { side, number, kind, cargo } of owned) {
      for (const [each, { name }] of [[number, kind], ...cargo.map(([aboard, type]) => [aboard, game.kinds[type]])]) {
        const label = `${side}${[game.players[side].name, game.jobOf(each, loop)?.role].filter(Boolean).join(": ")}`;
        groups.set(label, [...(groups.get(label) ?? []), [`${name} ${each}`, each]]);
      }
    }
    const sorted = [...groups].sort().map(([label, members]) => [label.slice(1), members.sort()]);
    refill(this.list, sorted, () => [
      new Option("Choose a unit", 0),
      ...sorted.map(([label, members]) =>
        Object.assign(element("optgroup", ...members.map(([text, number]) => new Option(text, number))), { label }),
      ),
    ]);
    this.list.value = chosen;
    if (!this.list.value) this.list.value = 0;
  }
}
