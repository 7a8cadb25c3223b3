import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { count } from "../format";
import { isComposing } from "../keyboard";
import { scrollWithin } from "../sight";
import { matches } from "./behaviour/matching";

interface Props {
  label: string;
  names: string[];
  /** Indexes to offer first. */
  favourites?: number[];
  hint?(index: number): string | undefined;
  /** Shows the matches over the page, and only once something is typed. */
  floating?: boolean;
  /** Offers what was typed as a new name, after the matches unless it `isFirst`. */
  novel?: { text(typed: string): string; isFirst?: boolean; onChoose(typed: string): void };
  onChoose(index: number): void;
}

const MOST_SHOWN = 200;
const NOVEL = -1;

export function Combobox(props: Props) {
  const { label, names, favourites = [], hint, floating, novel, onChoose } = props;
  const [typed, setTyped] = useState("");
  const [active, setActive] = useState(0);
  const isOpen = !floating || typed !== "";
  const all = isOpen ? matches(names, typed, favourites) : [];
  const found = all.slice(0, MOST_SHOWN);
  const name = typed.trim();
  if (novel && name && !names.includes(name))
    found.splice(novel.isFirst ? 0 : found.length, 0, NOVEL);
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => scrollWithin(list.current, "[aria-selected=true]"), [active, typed]);

  const type = (text: string) => {
    setTyped(text);
    setActive(0);
  };
  const choose = (index: number | undefined) => {
    if (index === undefined) return;
    if (index === NOVEL) return novel?.onChoose(name);
    type("");
    onChoose(index);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (isComposing(event)) return;
    if (event.key === "ArrowDown") setActive(Math.min(active + 1, found.length - 1));
    else if (event.key === "ArrowUp") setActive(Math.max(active - 1, 0));
    else if (event.key === "Enter") choose(found[active]);
    else return;
    event.preventDefault();
  };
  return (
    <div class={floating ? "combobox floating" : "combobox"}>
      <input
        role="combobox"
        aria-label={label}
        placeholder={label}
        aria-expanded={isOpen}
        aria-controls={isOpen ? "matches" : undefined}
        aria-activedescendant={found.length ? `match-${active}` : undefined}
        value={typed}
        onInput={(event) => type(event.currentTarget.value)}
        onBlur={() => floating && type("")}
        onKeyDown={onKeyDown}
      />
      {isOpen && (
        <ul
          id="matches"
          ref={list}
          tabIndex={-1}
          role="listbox"
          aria-label="Matches"
          onMouseDown={(e) => e.preventDefault()}
        >
          {found.map((index, place) => (
            <li
              key={index}
              id={`match-${place}`}
              role="option"
              aria-selected={place === active}
              onClick={() => choose(index)}
            >
              {index === NOVEL ? (
                <span class="changed">{novel?.text(name)}</span>
              ) : (
                <span>{names[index]}</span>
              )}
              <span class="muted push">{index !== NOVEL && hint?.(index)}</span>
            </li>
          ))}
          {all.length > MOST_SHOWN && (
            <li role="option" aria-disabled="true" class="muted">
              {count(all.length - MOST_SHOWN)} more. Type to narrow them down.
            </li>
          )}
          {found.length === 0 && (
            <li role="option" aria-disabled="true" class="muted">
              No match. Try fewer letters.
            </li>
          )}
        </ul>
      )}
    </div>
  );
}
