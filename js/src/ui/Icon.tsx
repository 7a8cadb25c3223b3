const PATHS = {
  check: "M3 8.5l3.5 3.5L13 4.5",
  close: "M4 4l8 8M12 4l-8 8",
  keep: "M3.5 6h9M3.5 10h9",
  change: "M2.5 8h11M9.5 4l4 4-4 4",
  exclude: "M8 2a6 6 0 100 12A6 6 0 008 2M3.8 3.8l8.4 8.4",
  help: "M5.3 5.5a2.7 2.7 0 114 2.4C8.5 8.4 8 8.8 8 10M8 13v.1",
  info: "M8 1.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13M8 7.5V11M8 5v.1",
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1",
  clock: "M8 2a6 6 0 100 12A6 6 0 008 2M8 5v3l2 1.5",
  undo: "M5.5 3l-3 3 3 3M3 6h7a3.5 3.5 0 010 7H7",
  redo: "M10.5 3l3 3-3 3M13 6H6a3.5 3.5 0 000 7h3",
  left: "M10 3.5L5.5 8l4.5 4.5",
  right: "M6 3.5L10.5 8 6 12.5",
  up: "M3.5 10L8 5.5l4.5 4.5",
  down: "M3.5 6L8 10.5 12.5 6",
  plus: "M3 8h10M8 3v10",
  minus: "M3 8h10",
  zoom: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9M10.3 10.3L14 14M5 7h4M7 5v4",
  expand: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  move: "M8 2v12M2 8h12M6 4l2-2 2 2M6 12l2 2 2-2M4 6L2 8l2 2M12 6l2 2-2 2",
  note: "M3 4h10M3 8h10M3 12h6",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
