/** Okabe and Ito's colours, which colour-blind people can tell apart. `plots` has the same. */
export const COLOURS = [
  "#2b83c6",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#56b4e9",
  "#d55e00",
  "#8a8f98",
];
