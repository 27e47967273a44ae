// The page's connection to the server. It comes back by itself, also after a study's server has restarted.

import { watchIdleness } from "idleness";

const RETRY_MILLISECONDS = 700;
const TAKEN_OVER = 4000;

export class Link {
  constructor(onMessage, onNotice) {
    Object.assign(this, { onMessage, onNotice, ifServerGone: "The server is not answering." });
    // It stays `idle` until a button is pressed, so that a restarted server hears of it too.
    this.idle = watchIdleness(() => {
      this.idle = true;
      this.send({ type: "idle" });
    });
    this.#connect();
  }

  send(message) {
    if (this.socket.readyState !== WebSocket.OPEN) return;
    this.socket.send(JSON.stringify(message));
    if (message.type === "press") this.idle = false;
  }

  end() {
    this.socket.onclose = null;
  }

  #connect() {
    this.socket = new WebSocket(`ws://${location.host}${location.pathname}socket${this.idle ? "?idle" : ""}`);
    this.socket.onopen = () => {
      if (this.idle) this.send({ type: "idle" }); // it may have become so while connecting
      this.onNotice("");
    };
    this.socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.ifServerGone = message.if_server_gone ?? this.ifServerGone;
      this.onMessage(message);
    };
    this.socket.onclose = ({ code }) => {
      if (code === TAKEN_OVER) return this.onNotice("This is now open in another tab. Reload to bring it back here.", true);
      this.onNotice(this.ifServerGone);
      setTimeout(() => this.#connect(), RETRY_MILLISECONDS);
    };
  }
}
