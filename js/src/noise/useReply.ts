import { useEffect, useState } from "preact/hooks";
import type { Bridge } from "../bridge";

/** The kernel's latest reply to a request, asked for again when `params` change. */
export function useReply<Result>(bridge: Bridge, method: string, params: object = {}) {
  const [reply, setReply] = useState<{ result?: Result; error?: string }>({});
  const key = JSON.stringify(params);
  useEffect(() => {
    bridge.request<Result>(method, JSON.parse(key)).then(
      (result) => setReply({ result }),
      (error: Error) => setReply({ error: error.message }),
    );
  }, [bridge, method, key]);
  return reply;
}
