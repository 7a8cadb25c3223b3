import { useEffect, useState } from "preact/hooks";
import type { Method, Params, Result } from "../../bridge";
import type { Session } from "../state/session";

const PAUSE_MS = 250;

/** The reply to a request, asked for again once its parameters or the decisions have changed. */
export function useCurrent<M extends Method>(session: Session, method: M, params: Params<M>) {
  const [reply, setReply] = useState<Result<M>>();
  useEffect(() => {
    const load = () => session.bridge.request(method, params).then(setReply, session.fail);
    const timer = setTimeout(load, reply ? PAUSE_MS : 0);
    return () => clearTimeout(timer);
  }, [JSON.stringify(params), session.status.revision]);
  return reply;
}
