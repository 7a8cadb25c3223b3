import { useState } from "preact/hooks";
import { count } from "../../../format";
import type { Points } from "../../../protocol";
import { Button } from "../../../ui/Button";
import { useSize } from "../../../ui/behaviour/useSize";
import { Notice } from "../../../ui/Notice";
import { Select } from "../../../ui/Select";
import { Key, Mark, type Verdict, verdictOf } from "../marks";
import { columnName, follow, type Scene } from "../scene";
import { useReply } from "../useReply";
import { scaleOf, tickText } from "./scale";

const [LEFT, BOTTOM] = [34, 16];
const MOST_KEYS = 10;
const LONGEST_LEGEND = 40;
/** With more points than this, marks shrink so that they hide fewer of the others. */
const CROWD = 500;

export function Scatter(scene: Scene) {
  const { bridge, setup, trial, axes, cell, followed } = scene;
  const { result, error } = useReply(bridge, "points", {
    matrix: trial.matrix,
    axes: axes.value,
    cell: cell.value,
    followed: followed.value,
  });
  const [isEnlarged, setEnlarged] = useState(false);
  const features = [...new Set([...setup.features, ...axes.value])];
  const axis = (label: string, place: number) => (
    <Select
      label={label}
      options={features.map((name) => [name, axisName(name)] as const)}
      value={axes.value[place] ?? ""}
      onChange={(name) => {
        axes.value = place ? [axes.value[0], name] : [name, axes.value[1]];
      }}
    />
  );
  return (
    <div class={`panel stack result scatter ${isEnlarged ? "enlarged" : ""}`}>
      <div class="cluster small axes">
        <span aria-hidden="true">↑</span>
        {axis("Vertical axis", 1)}
        <span aria-hidden="true">→</span>
        {axis("Horizontal axis", 0)}
        <Button
          icon="expand"
          label="Enlarge the plot"
          pressed={isEnlarged}
          onClick={() => setEnlarged(!isEnlarged)}
        />
      </div>
      {error && <Notice tone="error">{error}</Notice>}
      {result ? <Plot {...scene} drawn={result} /> : <div class="plot" />}
      <Legend {...scene} drawn={result?.positions.length ?? setup.trainingRows} />
    </div>
  );
}

function axisName(name: string): string {
  return columnName(name).replace(/^principal (?=component \d$)/, "");
}

function Plot(scene: Scene & { drawn: Points }) {
  const { names, drawn, showTruth } = scene;
  const [ref, { width, height }] = useSize();
  const x = scaleOf(drawn.across, LEFT, width);
  const y = scaleOf(drawn.up, height - BOTTOM, 0);
  const cell = scene.cell.value;
  const followed = scene.isListing.value ? scene.followed.value : drawn.followed;

  const points = drawn.positions.flatMap((position, row) => {
    const [a, b] = [drawn.across[row] ?? null, drawn.up[row] ?? null];
    if (a === null || b === null) return [];
    const [given = -1, truth = -1, likely = -1] = [
      drawn.given[row],
      drawn.truth[row],
      drawn.likely[row],
    ];
    const isInCell =
      likely >= 0 && (cell?.given ?? given) === given && (cell?.likely ?? likely) === likely;
    const verdict = verdictOf(drawn.flagged[row] ?? false, truth !== given, showTruth);
    const words = [
      `Row ${drawn.names[row]}: labelled ${names[given]}`,
      likely < 0 ? "in no cell" : `likely ${names[likely]}`,
      showTruth && `truly ${names[truth]}`,
      verdict,
    ];
    const at = `${x(a).toFixed(1)} ${y(b).toFixed(1)}`;
    const look = cell ? (isInCell ? "highlighted" : "dimmed") : "";
    const layer = position === followed ? 4 : (look === "highlighted" ? 2 : 0) + (verdict ? 1 : 0);
    return { position, given, verdict, at, look, layer, title: words.filter(Boolean).join(", ") };
  });

  return (
    <div class={`plot ${points.length > CROWD ? "crowded" : ""}`} ref={ref}>
      <svg role="img" aria-label={`${count(points.length)} training rows, by given label`}>
        {x.ticks.map((tick) => (
          <g key={tick} transform={`translate(${x(tick)})`}>
            <line y2={height - BOTTOM} />
            <text y={height - 3} text-anchor="middle">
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
            // biome-ignore lint/a11y/noStaticElementInteractions: the list does the same by keyboard
            <g
              key={`row${point.position}`}
              class={`point ${point.look}`}
              onClick={() => follow(scene, point.position)}
            >
              <title>{point.title}</title>
              {point.position === followed && (
                <path class="followed" d={`M${point.at}m0-11l11 11-11 11-11-11z`} />
              )}
              <Mark code={point.given} verdict={point.verdict} at={point.at} />
            </g>
          ))}
      </svg>
    </div>
  );
}

function Legend({ names, short, setup, showTruth, drawn }: Scene & { drawn: number }) {
  const verdicts: Verdict[] = showTruth ? ["found", "missed", "false alarm"] : ["suspected"];
  const hasKeys = names.length <= MOST_KEYS && short.join("").length <= LONGEST_LEGEND;
  return (
    <div class="legend">
      {hasKeys && (
        <div class="line">
          {short.map((name, code) => (
            <span key={code} title={`Given label ${names[code]}`}>
              <Key code={code} />
              {name}
            </span>
          ))}
        </div>
      )}
      <div class="line">
        {verdicts.map((verdict) => (
          <span key={verdict}>
            <Key verdict={verdict} /> {verdict}
          </span>
        ))}
        {drawn < setup.trainingRows && <span class="muted push">{count(drawn)} drawn</span>}
      </div>
    </div>
  );
}
