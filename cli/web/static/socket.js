// The connection to the server. A sleeping phone loses it without a word, so it is tested, and made again for ever.

const FINAL = 4000; // the close code after which there is nothing to come back to
const PATIENCE = 5000; // milliseconds between pings, and for an answer
const LONGEST_PAUSE = 2000;

/**
 * @param {{opened: () => void, received: (message: any) => void, lost: () => void}} listener
 * @returns {(message: object) => void} What is sent while there is no connection is dropped: it would arrive stale.
 */
export function connect(listener) {
  /** @type {WebSocket | null} */
  let socket = null;
  let pause = 0;
  let deadline = 0;

  function open() {
    socket = new WebSocket(`${location.origin.replace("http", "ws")}${location.pathname}socket`);
    socket.onopen = listener.opened;
    socket.onclose = (event) => drop(event.code === FINAL);
    socket.onmessage = (event) => {
      stopWaiting();
      pause = 0;
      listener.received(JSON.parse(event.data));
    };
    startWaiting();
  }

  /** @param {boolean} isFinal */
  function drop(isFinal) {
    if (!socket) return;
    stopWaiting();
    socket.onopen = socket.onclose = socket.onmessage = null;
    socket.close();
    socket = null;
    if (isFinal) return;
    listener.lost();
    if (pause) leaveIfRefused();
    pause = Math.min(2 * pause + 100, LONGEST_PAUSE);
    setTimeout(open, pause);
  }

  function startWaiting() {
    deadline ||= setTimeout(() => drop(false), PATIENCE);
  }

  function stopWaiting() {
    clearTimeout(deadline);
    deadline = 0;
  }

  /** @param {object} message */
  function send(message) {
    if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  }

  function ping() {
    if (!socket) return;
    send({ type: "ping" });
    startWaiting();
  }

  open();
  setInterval(ping, PATIENCE);
  document.addEventListener("visibilitychange", ping);
  return send;
}

/** A socket never says why it failed. If our token has stopped working, the server's own page explains. */
async function leaveIfRefused() {
  const answer = await fetch(location.pathname, { method: "HEAD" }).catch(() => null);
  if (answer?.status === 403) location.reload();
}
