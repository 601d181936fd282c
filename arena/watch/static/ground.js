// The terrain, with creep and fog on it, as a picture of one pixel for each cell.

const CLIFF = [20, 23, 30];
const LOWEST_GROUND = [84, 91, 96];
const HIGHEST_GROUND = [124, 130, 126];
const RAMP_TINT = [1.14, 1.03, 0.84];
const CREEP_TINT = [1.06, 0.72, 1.12];
const UNSEEN_TINT = [1.0, 0.76, 0.56];
const NO_TINT = [1, 1, 1];
const LIGHT = { visible: 1, fog: 0.64, unexplored: 0.46, visibleCliff: 1.6, hiddenCliff: 0.8 };

class Ground {
  constructor(game) {
    this.game = game;
    this.canvas = Object.assign(document.createElement("canvas"), { width: game.width, height: game.height });
    this.picture = new ImageData(game.width, game.height);
    this.picture.data.fill(255);
    this.colours = Ground.#bareColours(game.ground);
  }

  /** Three values for each cell. Higher ground is lighter, and what cannot be built on is sandy. */
  static #bareColours({ height, walkable, buildable }) {
    const levels = height.filter((_, cell) => walkable[cell]).sort();
    const [low, high] = [0.02, 0.98].map((share) => levels[Math.floor(share * levels.length)] ?? 0);
    const colours = new Float32Array(3 * height.length);
    for (let cell = 0; cell < height.length; cell++) {
      const share = high > low ? Math.min(1, Math.max(0, (height[cell] - low) / (high - low))) : 0.5;
      const tint = buildable[cell] ? NO_TINT : RAMP_TINT;
      const ground = LOWEST_GROUND.map((dark, at) => (dark + share * (HIGHEST_GROUND[at] - dark)) * tint[at]);
      colours.set(walkable[cell] ? ground : CLIFF, 3 * cell);
    }
    return colours;
  }

  /** The canvas, north first. A cell is lit if any of the sights sees it, and brown if only the second does. */
  paint(loop, sights) {
    const { width, height, ground } = this.game;
    const planes = (name) => [sights[0], sights.at(-1)].map((sight) => sight.plane(name, loop));
    const [[visible, visibleToo], [explored, exploredToo], [creep, creepToo]] = ["visible", "explored", "creep"].map(
      planes,
    );
    const [colours, pixels] = [this.colours, this.picture.data];
    for (let y = 0, cell = 0; y < height; y++) {
      for (let x = 0, pixel = 4 * (height - 1 - y) * width; x < width; x++, cell++, pixel += 4) {
        const byte = cell >> 3;
        const bit = 128 >> (cell & 7);
        let light = (explored[byte] | exploredToo[byte]) & bit ? LIGHT.fog : LIGHT.unexplored;
        let sightTint = NO_TINT;
        let creepBits = creep[byte] | creepToo[byte];
        if (!ground.walkable[cell]) {
          light = (visible[byte] | visibleToo[byte]) & bit ? LIGHT.visibleCliff : LIGHT.hiddenCliff;
          creepBits = 0;
        } else if ((visible[byte] | visibleToo[byte]) & bit) {
          light = LIGHT.visible;
          creepBits = visible[byte] & bit ? creep[byte] : creepToo[byte];
          if (!(visible[byte] & bit)) sightTint = UNSEEN_TINT;
        }
        const tint = creepBits & bit ? CREEP_TINT : NO_TINT;
        for (let at = 0; at < 3; at++) pixels[pixel + at] = colours[3 * cell + at] * light * tint[at] * sightTint[at];
      }
    }
    this.canvas.getContext("2d").putImageData(this.picture, 0, 0);
    return this.canvas;
  }
}
