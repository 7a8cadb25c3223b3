import { useEffect, useState } from "preact/hooks";
import type { MapItem } from "../../protocol";
import { type Point, Tooltip } from "../../ui/Tooltip";
import { RowPicture } from "../detail/Picture";
import type { Session } from "../state/session";
import { labelText } from "../wording";

/** A pointer that only passes over a point asks for nothing. */
const REST_MS = 60;

export function HoveredRow({ session, point, at }: { session: Session; point: number; at: Point }) {
  const [item, setItem] = useState<MapItem>();
  useEffect(() => {
    const load = () => session.bridge.request("map_item", { point }).then(setItem, session.fail);
    const timer = setTimeout(load, REST_MS);
    return () => clearTimeout(timer);
  }, []);
  if (!item) return null;
  return (
    <Tooltip at={at}>
      {session.setup.hasPictures && (
        <RowPicture
          session={session}
          position={item.position}
          alt={`Row ${item.name}`}
          look="tile"
        />
      )}
      <b>
        Row {item.name} · {labelText(session.setup, item.label)}
      </b>
      <p>{item.text}</p>
    </Tooltip>
  );
}
