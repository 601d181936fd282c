// Which part of the map is shown, and the dragging, scrolling and pinching that change it.

const MOST_ZOOM = 10;
const MARGIN_PIXELS = 6;
/** A press that moves less than this is a click or a tap. */
const TAP_PIXELS = 5;

class Camera {
  /** By its id, the pixel of each finger or button that is down. */
  #pointers = new Map();
  #draggedPixels = 0;

  constructor(game, canvas, { onMove, onDrag, onTap }) {
    Object.assign(this, { game, canvas, onMove, onDrag });
    this.fit();
    const on = (type, listener) => canvas.addEventListener(type, listener, { passive: false });
    on("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#draggedPixels = this.#pointers.size ? Infinity : 0;
      this.#pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    });
    on("pointermove", (event) => this.#pointers.has(event.pointerId) && this.#drag(event));
    on("pointerup", (event) => {
      if (this.#pointers.delete(event.pointerId) && this.#draggedPixels < TAP_PIXELS) onTap(event);
    });
    on("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    on("touchmove", (event) => event.touches.length > 1 && event.cancelable && event.preventDefault());
    on("wheel", (event) => {
      event.preventDefault();
      this.zoomBy(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
    });
    on("dblclick", (event) => this.zoomBy(2, event.offsetX, event.offsetY));
  }

  /** Takes up the canvas's size. `scale` is in pixels for a cell. */
  measure() {
    const { game, canvas } = this;
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    const fitting = Math.min(
      (this.width - 2 * MARGIN_PIXELS) / game.width,
      (this.height - 2 * MARGIN_PIXELS) / game.height,
    );
    this.scale = Math.max(0.1, fitting) * this.zoom;
    canvas.classList.toggle("zoomed", this.zoom > 1);
  }

  fit() {
    this.set(1, 0, 0);
  }

  set(zoom, x, y) {
    this.zoom = Math.min(Math.max(zoom, 1), MOST_ZOOM);
    this.measure();
    this.lookAt(x, y);
    this.onMove();
  }

  /** The whole map stays where it is. A zoomed one can have any of its cells in the middle. */
  lookAt(x, y) {
    const within = (place, side) => (this.zoom > 1 ? Math.min(Math.max(place, 0), side) : side / 2);
    [this.x, this.y] = [within(x, this.game.width), within(y, this.game.height)];
  }

  panBy(rightPixels, downPixels) {
    this.onDrag();
    this.set(this.zoom, this.x + rightPixels / this.scale, this.y - downPixels / this.scale);
  }

  /** The ground under the pixel stays under it. */
  zoomBy(factor, left = this.width / 2, top = this.height / 2) {
    const [x, y] = this.cellAt(left, top);
    this.set(this.zoom * factor, x, y);
    this.lookAt(x - (left - this.width / 2) / this.scale, y + (top - this.height / 2) / this.scale);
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

  #drag({ pointerId, offsetX: left, offsetY: top }) {
    const [lastLeft, lastTop] = this.#pointers.get(pointerId);
    const other = [...this.#pointers].find(([id]) => id !== pointerId)?.[1];
    this.#pointers.set(pointerId, [left, top]);
    this.#draggedPixels += Math.hypot(left - lastLeft, top - lastTop);
    if (other) {
      const gap = (x, y) => Math.max(1, Math.hypot(x - other[0], y - other[1]));
      this.zoomBy(gap(left, top) / gap(lastLeft, lastTop), ...other);
    } else if (this.#draggedPixels >= TAP_PIXELS) {
      this.panBy(lastLeft - left, lastTop - top);
    }
  }
}
