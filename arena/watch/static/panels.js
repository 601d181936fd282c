// The tabs beside the map. Only the open panel is kept up to date.

class Panels {
  constructor(player) {
    const { game } = player;
    const link = (loop, options) => player.link(loop, options);
    this.panels = new Map([
      ["review", new ReviewPanel(game, link)],
      ["fights", new FightPanel(game, link)],
      ["decision", new DecisionPanel(game, (decision) => player.favour(decision))],
      ["unit", new UnitPanel(game, (number) => player.find(number))],
      ["operations", new OperationPanel(game, link)],
      ["enemy", new EnemyPanel(game, (loop) => player.seek(loop))],
      ["chat", new ChatPanel(game, link)],
      ["help", { show() {} }],
    ]);
    this.tabs = [...this.panels.keys()].map((id) => {
      const tab = button(() => player.open(id), byId(id).dataset.title);
      tab.setAttribute("aria-controls", id);
      tab.hidden = id === "chat" && !game.chat.length;
      return [id, tab];
    });
    byId("tabs").append(...this.tabs.map(([, tab]) => tab));
  }

  has(id) {
    return this.panels.has(id);
  }

  show(open, moment) {
    for (const [id, tab] of this.tabs) {
      tab.ariaPressed = id === open;
      byId(id).hidden = id !== open;
    }
    this.panels.get(open).show(moment);
  }
}
