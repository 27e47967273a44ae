// Markers over the stage, for the mode's marks and for those who are off the screen. None lies under a panel.

import { element, refill } from "dom";
import { mark } from "shapes";

const CLEARANCE = 22; // pixels from a marker's centre to a panel or an edge, with room for its arrow

export class Markers {
  constructor(panels) {
    Object.assign(this, { panels, node: element("div.markers") });
  }

  // Each has a `kind`, perhaps a `text`, and an `x` and `y` in pixels from the centre, where the player is.
  // One that `points` stops short of the edge and of the panels, and has an arrow for the rest of the way.
  show(markers) {
    refill(this.node, markers.map(({ kind, text }) => [kind, text]), () =>
      markers.map(({ kind, text }) => element(`div.marker.${kind}`, {}, element("i"), text ?? mark(kind))),
    );
    if (!markers.length) return;
    const view = this.node.getBoundingClientRect();
    const [x, y] = [view.left + view.width / 2, view.top + view.height / 2];
    const boxes = this.panels
      .map((panel) => panel.getBoundingClientRect())
      .filter(({ width, height }) => width && height)
      .map(({ left, top, right, bottom }) => ({ x: [left - x - CLEARANCE, right - x + CLEARANCE], y: [top - y - CLEARANCE, bottom - y + CLEARANCE] }));
    markers.forEach((marker, place) => {
      const inView = [(view.width / 2 - CLEARANCE) / Math.abs(marker.x), (view.height / 2 - CLEARANCE) / Math.abs(marker.y)];
      const share = marker.points ? clearShare(marker, Math.min(1, ...inView), boxes) : 1;
      const node = this.node.children[place];
      node.style.translate = `${share * marker.x}px ${share * marker.y}px`;
      node.firstChild.hidden = share === 1;
      node.firstChild.style.rotate = `${Math.atan2(marker.y, marker.x)}rad`;
    });
  }
}

// The largest share of the way to a point, up to `most`, that ends in none of the boxes.
function clearShare(point, most, boxes) {
  const crossings = boxes.map((box) => {
    const [across, down] = ["x", "y"].map((axis) => box[axis].map((edge) => edge / point[axis]));
    return { enters: Math.max(Math.min(...across), Math.min(...down)), leaves: Math.min(Math.max(...across), Math.max(...down)) };
  });
  crossings.sort((one, other) => other.enters - one.enters);
  return crossings.reduce((share, { enters, leaves }) => (0 < enters && enters < share && share <= leaves ? enters : share), most);
}
