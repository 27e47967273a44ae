// The page's connection to the server. It comes back by itself, also after the server has restarted.

const RETRY_MILLISECONDS = 700;
const TAKEN_OVER = 4000;

export class Link {
  constructor(onMessage, onNotice) {
    Object.assign(this, { onMessage, onNotice });
    this.#connect();
  }

  send(message) {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  end() {
    this.socket.onclose = null;
  }

  #connect() {
    this.socket = new WebSocket(`ws://${location.host}${location.pathname}socket`);
    this.socket.onopen = () => this.onNotice("");
    this.socket.onmessage = ({ data }) => this.onMessage(JSON.parse(data));
    this.socket.onclose = ({ code }) => {
      if (code === TAKEN_OVER) return this.onNotice("This is now open in another tab. Reload to bring it back here.", true);
      this.onNotice("The server is not answering. This page will go on when it is back.");
      setTimeout(() => this.#connect(), RETRY_MILLISECONDS);
    };
  }
}
