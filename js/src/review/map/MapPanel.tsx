/** The rows as points, where those that are alike lie close, so that a clump of errors shows. */

import { useEffect, useMemo, useState } from "preact/hooks";
import { count, plural } from "../../format";
import type { Colouring, MapColours, MapPoints } from "../../protocol";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { Select } from "../../ui/Select";
import { offerList } from "../actions/deciding";
import type { Session } from "../state/session";
import { colourOf } from "./drawing";
import { MapCanvas } from "./MapCanvas";

const [POLL_MS, PAUSE_MS, MOST_KEYS] = [300, 40, 8];
const COLOURINGS: [Colouring, string][] = [
  ["label", "Label"],
  ["suggested", "Suggestion"],
  ["suspicion", "Suspicion"],
  ["decision", "Decision"],
];

function usePoints(session: Session, onError: (error: Error) => void) {
  const [points, setPoints] = useState<MapPoints>();
  useEffect(() => {
    if (points?.places) return;
    const load = () => session.bridge.request("map_points", {}).then(setPoints, onError);
    const timer = setTimeout(load, points ? POLL_MS : 0);
    return () => clearTimeout(timer);
  }, [points]);
  return points;
}

function Legend({ colours: { by, names } }: { colours: MapColours }) {
  if (names.length > MOST_KEYS) return null;
  return (
    <ul class="line small map-legend" aria-label="Colours">
      {names.map((name, group) => (
        <li key={group} class="clip">
          <i style={{ background: colourOf(by, group) }} />
          {name}
        </li>
      ))}
    </ul>
  );
}

export function MapPanel({ session }: { session: Session }) {
  const { setup, listing, query } = session;
  const [error, setError] = useState<Error>();
  const points = usePoints(session, setError);
  const places = useMemo(() => points?.places && new Float32Array(points.places), [points]);
  const [by, setBy] = useState<Colouring>("label");
  const [colours, setColours] = useState<MapColours>();
  useEffect(() => {
    if (!places) return;
    const load = () => session.bridge.request("map_colours", { by }).then(setColours, session.fail);
    const timer = setTimeout(load, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [places, by, listing.version, session.status.revision]);

  if (error) return <Notice tone="error">The map could not be drawn. {error.message}</Notice>;
  if (session.isSample)
    return (
      <p class="empty">The map is hidden while you judge a random sample, to keep that fair.</p>
    );
  if (!places || !colours) {
    return (
      <div class="stack empty map-waiting">
        <progress aria-label="Drawing the map" value={points?.progress ?? 0} />
        Drawing the map. You can go on reviewing.
      </div>
    );
  }
  const columns = setup.columns.filter((column) => !column.isProse);
  const drawn = places.length / 2;
  const canLabel = query.scope === "lasso" && listing.waiting > 0 && !setup.tags;
  return (
    <>
      <div class="cluster small">
        <span class="muted">Colour by</span>
        <Select
          label="Colour by"
          options={[...COLOURINGS, ...columns.map(({ number, name }) => [number, name] as const)]}
          value={by}
          onChange={setBy}
        />
        <span class="push" />
        {canLabel ? (
          <Button
            look="primary"
            waits={!session.isReady}
            onClick={() => offerList(session, {}, false, "class")}
          >
            Give {plural(listing.waiting, "row")} one label…
          </Button>
        ) : (
          <span class="muted clip">Draw around rows to list them</span>
        )}
      </div>
      <MapCanvas session={session} places={places} colours={colours} />
      <Legend colours={colours} />
      {drawn < setup.totals.rows && (
        <p class="muted small">
          {count(drawn)} of {plural(setup.totals.rows, "row")} are drawn, with every suspected one.
          A lasso takes all the rows inside it.
        </p>
      )}
    </>
  );
}
