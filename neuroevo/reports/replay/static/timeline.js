// The strip under a replay: a lane for each match, with its kills, captures and orders, and the player's intensity.

import { blankCanvas } from "dom";
import { COLOURS, disc, drawFlag, fill, RINGS, stroke, tint } from "shapes";

export function drawTimeline(canvas, tapes, moment, lastFrame) {
  const { pen, width, height } = blankCanvas(canvas);
  const across = (frame) => (width * frame) / Math.max(lastFrame, 1);
  const lane = height / tapes.length;
  tapes.forEach((tape, place) => {
    const [top, bottom] = [place * lane, (place + 1) * lane];
    const { intensity } = tape.player.track;
    pen.beginPath();
    pen.moveTo(0, bottom);
    for (let frame = 0; frame <= tape.lastFrame; frame += Math.ceil((2 * lastFrame + 1) / (width + 1))) {
      pen.lineTo(across(frame), bottom - ((lane - 3) * intensity[frame]) / 100);
    }
    pen.lineTo(across(tape.lastFrame), bottom);
    fill(pen, tint(COLOURS.purple, 0.4));
    for (const [frame, , killer, victim] of tape.deaths) {
      const theirs = tape.agents[victim ?? killer].team;
      const [x, tip, base] = theirs ? [across(frame), top + 3, top + 13] : [across(frame), bottom - 3, bottom - 13];
      const colour = theirs ? COLOURS.sky : COLOURS.orange;
      if ((victim ?? killer) === killer) stroke(pen, colour, 1.5, [[x, tip], [x - 4, base], [x + 4, base], [x, tip]]);
      else fill(pen, colour, new Path2D(`M${x} ${tip}L${x - 5} ${base}h10z`));
    }
    if (tape.half_time) stroke(pen, COLOURS.quiet, 1, [[across(tape.half_time), top], [across(tape.half_time), bottom]]);
    for (const [frame] of tape.ordersGiven) stroke(pen, RINGS.order, 3, [[across(frame), top + 0.3 * lane], [across(frame), bottom - 0.3 * lane]], "butt");
    for (const [frame, , owner] of tape.captures) {
      const [x, y] = [across(frame), top + lane / 2];
      disc(pen, x, y, 10);
      fill(pen, COLOURS.floor);
      drawFlag(pen, owner, x - 3.5, y + 7, 7);
    }
    if (place) stroke(pen, COLOURS.quiet, 1, [[0, top], [width, top]]);
    if (tapes.length > 1) {
      Object.assign(pen, { fillStyle: COLOURS.text, font: "11px system-ui, sans-serif", textBaseline: "middle" });
      pen.fillText(tape.cast[0].label, 6, top + lane / 2);
    }
  });
  stroke(pen, COLOURS.text, 2, [[across(moment), 0], [across(moment), height]]);
}
