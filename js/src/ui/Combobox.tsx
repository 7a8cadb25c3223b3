import { useState } from "preact/hooks";

interface Props {
  label: string;
  names: string[];
  /** Indexes to offer first. */
  favourites?: number[];
  hint?(index: number): string | undefined;
  /** Shows the matches over the page, and only once something is typed. */
  floating?: boolean;
  onChoose(index: number): void;
}

const SHOWN = 8;

const plain = (text: string) => text.toLowerCase().replace(/[\s_]+/g, " ");

/** The names that hold every typed word: the exact one, then those that start so, then the rest. */
function matches(names: string[], typed: string, favourites: number[]): number[] {
  const wanted = plain(typed).trim();
  const words = wanted.split(" ");
  const ranks: number[][] = [[], [], [], []];
  for (const index of new Set([...favourites, ...names.keys()])) {
    const name = plain(names[index] ?? "");
    if (!words.every((word) => name.includes(word))) continue;
    const tests = [names[index] === typed, name === wanted, name.startsWith(wanted), true];
    ranks[tests.indexOf(true)]?.push(index);
  }
  return ranks.flat().slice(0, SHOWN);
}

export function Combobox({ label, names, favourites = [], hint, floating, onChoose }: Props) {
  const [typed, setTyped] = useState("");
  const [active, setActive] = useState(0);
  const isOpen = !floating || typed !== "";
  const found = isOpen ? matches(names, typed, favourites) : [];

  const type = (text: string) => {
    setTyped(text);
    setActive(0);
  };
  const choose = (index: number | undefined) => {
    if (index === undefined) return;
    type("");
    onChoose(index);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "ArrowDown") setActive(Math.min(active + 1, found.length - 1));
    else if (event.key === "ArrowUp") setActive(Math.max(active - 1, 0));
    else if (event.key === "Enter" && !event.isComposing) choose(found[active]);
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
              <span class="clip">{names[index]}</span>
              <span class="muted push">{hint?.(index)}</span>
            </li>
          ))}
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
