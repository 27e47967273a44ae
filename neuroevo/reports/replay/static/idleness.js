// Noticing that nobody has used this tab for a while, so that whoever comes next may be someone else.

const IDLE_MILLISECONDS = 3 * 60_000;
const CHECK_MILLISECONDS = 1000;
const KEY = `${location.pathname}used-at`; // it outlives a reload, and a new tab has none

// Returns whether the tab is idle already.
export function watchIdleness(onIdle) {
  let usedAt = Number(sessionStorage.getItem(KEY));
  let idle = Date.now() - usedAt > IDLE_MILLISECONDS;
  const check = () => {
    if (idle || Date.now() - usedAt <= IDLE_MILLISECONDS) return;
    idle = true;
    onIdle();
  };
  const use = () => {
    check(); // no timer runs while a laptop sleeps
    if (Date.now() - usedAt < CHECK_MILLISECONDS) return;
    [usedAt, idle] = [Date.now(), false];
    sessionStorage.setItem(KEY, usedAt);
  };
  setInterval(check, CHECK_MILLISECONDS);
  for (const name of ["pointerdown", "pointermove", "keydown", "input", "wheel"]) addEventListener(name, use, { capture: true, passive: true });
  return idle;
}
