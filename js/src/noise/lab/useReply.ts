import { useEffect, useState } from "preact/hooks";
import type { Bridge, Method, Params, Result } from "../../bridge";

/** The kernel's latest reply to a request, asked for again when `params` change. */
export function useReply<M extends Method>(bridge: Bridge, method: M, params: Params<M>) {
  const [reply, setReply] = useState<{ result?: Result<M>; error?: string }>({});
  const key = JSON.stringify(params);
  useEffect(() => {
    bridge.request(method, params).then(
      (result) => setReply({ result }),
      (error: Error) => setReply({ error: error.message }),
    );
  }, [bridge, method, key]);
  return reply;
}
