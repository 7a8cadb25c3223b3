/** What a notebook's widget model is to the review, over a socket to the command. */

import type { Model } from "../bridge";

const RETRY_MS = 2000;

type Listener = Parameters<Model["on"]>[1];

/** Resolves once connected. It connects again whenever the connection is lost. */
export function connect(address: URL, kind: string): Promise<Model> {
  const listeners = new Set<Listener>();
  const watchers = new Set<() => void>();
  let socket: WebSocket;
  const isOpen = () => socket.readyState === WebSocket.OPEN;
  const model: Model = {
    get: (name) => (name === "_kind" ? kind : undefined),
    set() {},
    save_changes() {},
    // The bridge finds out which requests went missing, and sends them again.
    send: (request) => isOpen() && socket.send(JSON.stringify(request)),
    on: (name, listener) => name === "msg:custom" && listeners.add(listener),
    off: (_name, listener) => listeners.delete(listener),
    widget_manager: {
      get_model: () => Promise.reject(),
      kernel: {
        get connectionStatus() {
          return isOpen() ? "connected" : "connecting";
        },
        connectionStatusChanged: {
          connect: (watcher) => watchers.add(watcher),
          disconnect: (watcher) => watchers.delete(watcher),
        },
      },
    },
  };
  const announce = () => {
    for (const watcher of watchers) watcher();
  };
  return new Promise((resolve) => {
    const open = () => {
      socket = new WebSocket(address);
      socket.onopen = () => {
        address.searchParams.set("resume", "1");
        resolve(model);
        announce();
      };
      // A message's bytes come just before it.
      const buffers: DataView[] = [];
      socket.binaryType = "arraybuffer";
      socket.onmessage = ({ data }) => {
        if (data instanceof ArrayBuffer) return void buffers.push(new DataView(data));
        const [message, own] = [JSON.parse(data), buffers.splice(0)];
        for (const listener of listeners) listener(message, own);
      };
      socket.onclose = () => {
        announce();
        setTimeout(open, RETRY_MS);
      };
    };
    open();
  });
}
