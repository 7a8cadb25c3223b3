import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { count } from "../../format";
import type { Coordinates } from "../../protocol";
import { Notice } from "../../ui/Notice";
import { Select } from "../../ui/Select";
import { Key, Mark, type Verdict, verdictOf } from "./marks";
import { scaleOf, tickText } from "./scale";
import type { Scene } from "./scene";
import { useReply } from "./useReply";

const [LEFT, BOTTOM] = [40, 20];
const MOST_KEYS = 12;

export function Scatter(scene: Scene) {
  const { bridge, setup, axes } = scene;
  const { result, error } = useReply(bridge, "coordinates", { axes: axes.value });
  const features = [...new Set([...setup.features, ...axes.value])];
  const axis = (label: string, place: number) => (
    <Select
      label={label}
      options={features.map((name) => [name, name.replace(/^\d+$/, "column $&")] as const)}
      value={axes.value[place] ?? ""}
      onChange={(name) => {
        axes.value = place ? [axes.value[0], name] : [name, axes.value[1]];
      }}
    />
  );
  return (
    <div class="panel stack result scatter">
      <div class="line axes">
        {axis("Vertical axis", 1)}
        <span class="muted">against</span>
        {axis("Horizontal axis", 0)}
      </div>
      {error && <Notice tone="error">{error}</Notice>}
      <Plot {...scene} coordinates={result ?? [[], []]} />
      <Legend {...scene} />
    </div>
  );
}

function useSize() {
  const ref = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<{ width: number; height: number }>({ width: 400, height: 260 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(
      ([entry]) => entry?.contentRect.width && setSize(entry.contentRect),
    );
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return [ref, size] as const;
}

function Plot(props: Scene & { coordinates: Coordinates }) {
  const { names, setup, trial, showTruth } = props;
  const [across, up] = props.coordinates;
  const [ref, { width, height }] = useSize();
  const x = scaleOf(across, LEFT, width);
  const y = scaleOf(up, height - BOTTOM, 0);
  const cell = props.cell.value;

  const points = trial.points.given.flatMap((given, row) => {
    const [a, b] = [across[row] ?? null, up[row] ?? null];
    if (a === null || b === null) return [];
    const [truth = -1, likely = -1] = [trial.points.truth[row], trial.points.likely[row]];
    const isInCell =
      likely >= 0 && (cell?.given ?? given) === given && (cell?.likely ?? likely) === likely;
    const verdict = verdictOf(trial.points.flagged[row] ?? false, truth !== given, showTruth);
    const words = [
      `Row ${setup.rows[row]}: labelled ${names[given]}`,
      likely < 0 ? "in no cell" : `likely ${names[likely]}`,
      showTruth && `truly ${names[truth]}`,
      verdict,
    ];
    const at = `${x(a).toFixed(1)} ${y(b).toFixed(1)}`;
    const look = cell ? (isInCell ? "highlighted" : "dimmed") : "";
    const layer = (look === "highlighted" ? 2 : 0) + (verdict ? 1 : 0);
    return { row, given, verdict, at, look, layer, title: words.filter(Boolean).join(", ") };
  });

  return (
    <div class="plot" ref={ref}>
      <svg role="img" aria-label={`${count(points.length)} training rows, by given label`}>
        {x.ticks.map((tick) => (
          <g key={tick} transform={`translate(${x(tick)})`}>
            <line y2={height - BOTTOM} />
            <text y={height - 5} text-anchor="middle">
              {tickText(tick)}
            </text>
          </g>
        ))}
        {y.ticks.map((tick) => (
          <g key={`y${tick}`} transform={`translate(${LEFT} ${y(tick)})`}>
            <line x2={width - LEFT} />
            <text x={-6} y={4} text-anchor="end">
              {tickText(tick)}
            </text>
          </g>
        ))}
        {points
          .sort((first, second) => first.layer - second.layer)
          .map((point) => (
            <g key={`row${point.row}`} class={`point ${point.look}`}>
              <title>{point.title}</title>
              <Mark code={point.given} verdict={point.verdict} at={point.at} />
            </g>
          ))}
      </svg>
    </div>
  );
}

function Legend({ names, setup, showTruth }: Scene) {
  const verdicts: Verdict[] = showTruth ? ["found", "missed", "false alarm"] : ["suspected"];
  const drawn = setup.rows.length;
  return (
    <div class="line small legend">
      <span class="muted">{names.length > MOST_KEYS ? "Hover for a label." : "Labelled"}</span>
      {names.length <= MOST_KEYS &&
        names.map((name, code) => (
          <span key={code} class="clip">
            <Key code={code} />
            {name}
          </span>
        ))}
      {drawn < setup.trainingRows && <span class="muted">{count(drawn)} rows drawn.</span>}
      <span class="line push">
        {verdicts.map((verdict) => (
          <span key={verdict}>
            <Key verdict={verdict} /> {verdict}
          </span>
        ))}
      </span>
    </div>
  );
}
