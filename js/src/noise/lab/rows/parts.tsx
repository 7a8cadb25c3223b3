/** The parts of a row that the list and the steps both show. */

import type { LabRow } from "../../../protocol";
import { Icon } from "../../../ui/Icon";
import { Key, verdictOf } from "../marks";
import type { Scene } from "../scene";

export function ClassName({ names, short, code }: Scene & { code: number }) {
  if (code < 0) return <span class="muted">in no cell</span>;
  return (
    <span class="name" title={names[code]}>
      <Key code={code} />
      {short[code]}
    </span>
  );
}

export function Outcome({ row, showTruth }: { row: LabRow; showTruth: boolean }) {
  const verdict = verdictOf(row.isFlagged, row.truth !== row.given, showTruth);
  return (
    <span class="outcome" title={verdict ?? undefined}>
      <Key verdict={verdict} /> <span>{verdict}</span>
    </span>
  );
}

export function Observation({ row: { name, picture, text } }: { row: LabRow }) {
  return (
    <div class="cluster observation">
      {picture?.url && (
        <img src={picture.url} alt={`Row ${name}`} class={picture.isTiny ? "tiny" : ""} />
      )}
      {picture?.problem && (
        <span role="img" aria-label={picture.problem} title={picture.problem}>
          <Icon name="warning" />
        </span>
      )}
      {text && <p title={text}>{text}</p>}
    </div>
  );
}
