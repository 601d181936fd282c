// Which part of the map is shown, and the dragging and scrolling that change it.

const MOST_ZOOM = 10;
const MARGIN_PIXELS = 6;

class Camera {
  constructor(game, canvas, { onMove, onDrag }) {
    Object.assign(this, { game, canvas, onMove });
    this.fit();
    canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
    canvas.addEventListener("pointermove", (event) => {
      if (!canvas.hasPointerCapture(event.pointerId) || !(event.movementX || event.movementY)) return;
      onDrag();
      this.lookAt(this.x - event.movementX / this.scale, this.y + event.movementY / this.scale);
      onMove();
    });
    const onWheel = (event) => {
      event.preventDefault();
      this.zoomBy(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });
    canvas.addEventListener("dblclick", (event) => this.zoomBy(2, event.offsetX, event.offsetY));
  }

  /** Takes up the canvas's size. `scale` is in pixels for a cell. */
  measure() {
    const { game, canvas } = this;
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    const whole = Math.min(
      (this.width - 2 * MARGIN_PIXELS) / game.width,
      (this.height - 2 * MARGIN_PIXELS) / game.height,
    );
    this.scale = Math.max(0.1, whole) * this.zoom;
  }

  fit() {
    [this.zoom, this.x, this.y] = [1, this.game.width / 2, this.game.height / 2];
    this.measure();
    this.onMove();
  }

  lookAt(x, y) {
    this.x = Math.min(Math.max(x, 0), this.game.width);
    this.y = Math.min(Math.max(y, 0), this.game.height);
  }

  /** The ground under the pixel stays under it. */
  zoomBy(factor, left = this.width / 2, top = this.height / 2) {
    const [x, y] = this.cellAt(left, top);
    this.zoom = Math.min(this.zoom * factor, MOST_ZOOM);
    if (this.zoom <= 1) return this.fit();
    this.measure();
    this.lookAt(x - (left - this.width / 2) / this.scale, y + (top - this.height / 2) / this.scale);
    this.onMove();
  }

  left(x) {
    return this.width / 2 + (x - this.x) * this.scale;
  }

  /** North is up, and the game's y grows northwards. */
  top(y) {
    return this.height / 2 - (y - this.y) * this.scale;
  }

  cellAt(left, top) {
    return [this.x + (left - this.width / 2) / this.scale, this.y - (top - this.height / 2) / this.scale];
  }
}
