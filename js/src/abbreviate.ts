function sharedStart(first: string, second = ""): number {
  let length = 0;
  while (length < first.length && first[length] === second[length]) length++;
  return length;
}

/** Each name in `size` characters at most: by the first way of cutting that fits no other name. */
export function abbreviate(names: string[], size: number): string[] {
  const room = Math.max(size, 5) - 1;
  const sorted = [...names].sort();
  const partings = new Map(
    sorted.map((name, at) => [
      name,
      Math.max(sharedStart(name, sorted[at - 1]), sharedStart(name, sorted[at + 1])),
    ]),
  );
  const ends = (tail: number) => (name: string) =>
    `${name.slice(0, room - tail).trimEnd()}…${name.slice(name.length - tail).trimStart()}`;
  const aroundParting = (name: string) => {
    const start = Math.max(0, (partings.get(name) ?? 0) - 2);
    return `…${name.slice(start, start + room - 1)}…`;
  };

  const ways = [ends(0), ends(Math.ceil(room / 2)), ends(room), aroundParting].map((cut) => {
    const cuts = names.map((name) => (name.length > room + 1 ? cut(name) : name));
    const uses = new Map<string, number>();
    for (const text of cuts) uses.set(text, (uses.get(text) ?? 0) + 1);
    return cuts.map((text) => (uses.get(text) === 1 ? text : undefined));
  });
  return names.map((name, at) => ways.find((way) => way[at])?.[at] ?? aroundParting(name));
}
