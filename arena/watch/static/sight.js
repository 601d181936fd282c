// What one side observed, at any moment. Nothing here depends on the moment before, so a jump costs as little as a step.

const Display = { GONE: 0, VISIBLE: 1, SNAPSHOT: 2, HIDDEN: 3 };
const Alliance = { SELF: 1, NEUTRAL: 3 };
const CLOAKS = new Set([1, 2, 4]);
const NOBODY = 2;

const LONGEST_GLIDE_LOOPS = 32;
const LONGEST_GLIDE_CELLS = 5;
const DEATH_SHOWN_LOOPS = 45;

/** The last place from `first` up to `end` whose value is at most `bound`, or `first - 1`. */
function lastAtMost(values, bound, first = 0, end = values.length) {
  while (first < end) {
    const middle = (first + end) >> 1;
    if (values[middle] <= bound) first = middle + 1;
    else end = middle;
  }
  return first - 1;
}

class Sight {
  constructor(game, side, told) {
    Object.assign(this, told, { game, side });
  }

  frameAt(loop) {
    return Math.max(0, lastAtMost(this.loops, loop));
  }

  figure(name, loop) {
    return this.figures[name][this.frameAt(loop)];
  }

  isBlocked(loop) {
    return this.blocks.some(([start, end]) => start <= loop && (loop < end || end === this.loops.at(-1)));
  }

  /** One bit for each cell. */
  plane(name, loop) {
    const { frames, bits } = this.planes[name];
    const row = lastAtMost(frames, this.frameAt(loop));
    return bits.subarray(row * bits.width, (row + 1) * bits.width);
  }

  /** The units that it knew of, and those that it has just seen die, which are `dead`. */
  unitsAt(loop) {
    if (this.latest?.loop !== loop) this.latest = { loop, units: this.#find(loop) };
    return this.latest.units;
  }

  #find(loop) {
    const { units, starts, frame: frames, display } = this.tracks;
    const frame = this.frameAt(loop);
    const gap = this.loops[frame + 1] - this.loops[frame];
    const glide = gap <= LONGEST_GLIDE_LOOPS ? Math.max(0, loop - this.loops[frame]) / gap : 0;
    const found = [];
    for (let track = 0; track < units.length; track++) {
      const [first, end, number] = [starts[track], starts[track + 1], units[track]];
      const row = lastAtMost(frames, frame, first, end);
      if (row < first) continue;
      if (display[row] !== Display.GONE) {
        const moves = row + 1 < end && frames[row + 1] === frame + 1 && display[row + 1] !== Display.GONE;
        found.push(this.#unit(number, row, moves ? glide : 0));
      } else if (this.#hasJustDied(number, frames[row], loop)) {
        found.push({ ...this.#unit(number, row - 1, 0), dead: true });
      }
    }
    return found;
  }

  #hasJustDied(number, goneFrame, loop) {
    const died = this.game.deaths[number];
    return died > this.loops[goneFrame - 1] && died <= this.loops[goneFrame] && loop - died < DEATH_SHOWN_LOOPS;
  }

  #unit(number, row, glide) {
    const { tracks, game } = this;
    const steps = game.units.stepsPerCell;
    let [x, y] = [tracks.x[row] / steps, tracks.y[row] / steps];
    if (glide) {
      const [east, north] = [tracks.x[row + 1] / steps - x, tracks.y[row + 1] / steps - y];
      if (Math.hypot(east, north) < LONGEST_GLIDE_CELLS) [x, y] = [x + glide * east, y + glide * north];
    }
    const alliance = tracks.alliance[row];
    return {
      number,
      x,
      y,
      kind: game.kinds[tracks.kind[row]],
      side: alliance === Alliance.NEUTRAL ? NOBODY : alliance === Alliance.SELF ? this.side : 1 - this.side,
      display: tracks.display[row],
      life: tracks.life[row],
      fullLife: tracks.fullLife[row],
      percentBuilt: tracks.percentBuilt[row],
      cloaked: CLOAKS.has(tracks.cloak[row]),
      target: tracks.target[row],
      cargo: game.cargoes[tracks.cargo[row]],
      orders: game.orders[tracks.orders[row]],
      percentDone: tracks.percentDone[row],
      aim: tracks.aimX[row] || tracks.aimY[row] ? [tracks.aimX[row], tracks.aimY[row]] : null,
      aimUnit: tracks.aimUnit[row],
      dead: false,
    };
  }
}
