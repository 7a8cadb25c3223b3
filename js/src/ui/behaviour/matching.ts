const plain = (text: string) => text.toLowerCase().replace(/[\s_]+/g, " ");

/** Those that hold every typed word: the exact name, then by how many they hold whole or start. */
export function matches(names: string[], typed: string, favourites: number[]): number[] {
  const wanted = plain(typed).trim();
  const words = wanted.split(" ");
  const found: [index: number, score: number][] = [];
  for (const index of new Set([...favourites, ...names.keys()])) {
    const name = plain(names[index] ?? "");
    if (!words.every((word) => name.includes(word))) continue;
    const own = name.split(/[^\p{L}\p{N}]+/u);
    const fit = (word: string) =>
      own.includes(word) ? 2 : Number(own.some((each) => each.startsWith(word)));
    const tests = [names[index] === typed, name === wanted, name.startsWith(wanted)];
    const score = words.reduce((sum, word) => sum + 4 * fit(word), tests.filter(Boolean).length);
    found.push([index, wanted ? score : 0]);
  }
  return found.sort(([, first], [, second]) => second - first).map(([index]) => index);
}
