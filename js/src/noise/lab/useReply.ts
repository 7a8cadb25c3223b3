import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Bridge, Method, Params, Result } from "../../bridge";
import { latestOnly } from "../latest";

/** The kernel's latest reply to a request, asked for again when `params` change. */
export function useReply<M extends Method>(bridge: Bridge, method: M, params: Params<M>) {
  const [reply, setReply] = useState<{ result?: Result<M>; error?: string }>({});
  const wanted = useRef(params);
  wanted.current = params;
  const ask = useMemo(
    () =>
      latestOnly(() =>
        bridge.request(method, wanted.current).then(
          (result) => setReply({ result }),
          (error: Error) => setReply({ error: error.message }),
        ),
      ),
    [bridge, method],
  );
  useEffect(() => void ask(), [ask, JSON.stringify(params)]);
  return reply;
}
