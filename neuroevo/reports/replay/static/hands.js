// The keys and the mouse, as the person holds them. Keys go by their place, so that any layout works.

const WAYS = { KeyW: [0, -1], KeyA: [-1, 0], KeyS: [0, 1], KeyD: [1, 0] };
Object.assign(WAYS, { ArrowUp: WAYS.KeyW, ArrowLeft: WAYS.KeyA, ArrowDown: WAYS.KeyS, ArrowRight: WAYS.KeyD });
export const ORDER_KEYS = { KeyF: "follow", KeyH: "hold", KeyG: "go", KeyT: "hunt", KeyQ: "attack", KeyE: "defend", KeyX: "free" };
const WHEEL_MILLISECONDS = 150; // a touchpad sends dozens of events for one swipe

export class Hands {
  // `on` has the handlers: change(), pause(), resume(), weapon(slot), cycle(step), and order(kind), which returns whether it gave one.
  constructor(view, on, signal) {
    Object.assign(this, { held: new Set(), firing: false, striking: false, pointer: null });
    const listen = (target, name, handle) => target.addEventListener(name, handle, { signal, passive: false });
    const letGo = () => {
      this.held.clear();
      this.firing = this.striking = false;
      on.pause();
    };
    let wheeledAt = 0;

    listen(window, "keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.code === "Escape") return letGo();
      if (/^Digit[1-9]$/.test(event.code)) return on.weapon(event.code.at(-1) - 1);
      if (event.code in ORDER_KEYS) return event.repeat || on.order(ORDER_KEYS[event.code]);
      if (!(event.code in WAYS || ["Space", "KeyR"].includes(event.code))) return;
      event.preventDefault();
      this.held.add(event.code);
      if (!event.repeat) on.resume();
      on.change();
    });
    listen(window, "keyup", ({ code }) => this.held.delete(code) && on.change());
    listen(window, "pointermove", (event) => (this.pointer = event));
    listen(view, "mousedown", (event) => {
      this.pointer = event;
      const points = event.button === 1 || (event.button === 0 && event.shiftKey);
      if (points && on.order("point")) return event.preventDefault(); // or the middle button would scroll
      if (event.button === 0) this.firing = !on.resume();
      if (event.button === 2) this.striking = true;
      on.change();
    });
    listen(window, "mouseup", ({ button }) => {
      if (button === 0) this.firing = false;
      if (button === 2) this.striking = false;
      on.change();
    });
    listen(view, "wheel", (event) => {
      event.preventDefault();
      if (!event.deltaY || event.timeStamp - wheeledAt < WHEEL_MILLISECONDS) return;
      wheeledAt = event.timeStamp;
      on.cycle(Math.sign(event.deltaY));
    });
    listen(view, "contextmenu", (event) => event.preventDefault());
    listen(window, "blur", letGo);
    listen(document, "visibilitychange", letGo);
  }

  get move() {
    const ways = [...this.held].map((code) => WAYS[code] ?? [0, 0]);
    return [0, 1].map((axis) => Math.sign(ways.reduce((sum, way) => sum + way[axis], 0)));
  }

  get jumping() {
    return this.held.has("Space");
  }

  get reloading() {
    return this.held.has("KeyR");
  }
}
