import type { Row } from "../../protocol";
import { onFirstClick, toggleTag } from "../actions/deciding";
import type { Session } from "../state/session";

interface Props {
  session: Session;
  row: Row;
  /** The tags as they are shown, where there is no room for them whole. */
  names?: string[];
  /** In the table the grid holds the focus, so its chips are not tab stops. */
  tabIndex?: number;
}

/** A row's tags. A filled chip is on the row now; + and − mark what the model suggests. */
export function TagChips({ session, row, names, tabIndex }: Props) {
  const { given, opinion } = row;
  const suggested = opinion?.suggested ?? given;
  const present = session.verdict(row)?.label ?? given;
  const isDoubted = (tag: number) => given.includes(tag) !== suggested.includes(tag);
  const driver = opinion && opinion.driver >= 0 ? [opinion.driver] : [];
  const known = [...given, ...suggested];
  const tags = new Set([...known.filter(isDoubted), ...driver, ...known, ...present]);

  const chip = (tag: number) => {
    const name = session.setup.classes[tag];
    const side = given.includes(tag) ? "extra" : "missing";
    const remarks = [
      isDoubted(tag) && `probably ${side}`,
      driver.includes(tag) && "most in question",
    ];
    const meaning = [name, ...remarks.filter(Boolean)].join(", ");
    return (
      <button
        key={tag}
        type="button"
        class={`chip ${isDoubted(tag) ? side : ""} ${driver.includes(tag) ? "driver" : ""}`}
        title={`${meaning}. Click to ${present.includes(tag) ? "remove" : "add"} it.`}
        aria-label={meaning}
        aria-pressed={present.includes(tag)}
        tabIndex={tabIndex}
        onClick={onFirstClick(() => toggleTag(session, row, tag))}
      >
        {isDoubted(tag) && (side === "extra" ? "− " : "+ ")}
        {names?.[tag] ?? name}
      </button>
    );
  };
  return (
    <span class="cluster chips">
      {tags.size ? [...tags].map(chip) : <span class="muted">no tags</span>}
    </span>
  );
}
