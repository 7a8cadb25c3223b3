import type { ComponentChildren } from "preact";
import { longest, textWidth } from "../../names";

/** As in the confident joint, so that the two matrices cut a name alike. */
export const NAME_PX = 96;

interface Props {
  names: string[];
  /** The pixels that the columns can count on. */
  room: number;
  children: ComponentChildren;
}

/** Sizes a matrix. Where names are too long to head the columns, letters stand for them. */
export function Frame({ names, room, children }: Props) {
  const width = Math.ceil(textWidth(longest(names), 11)) + 2;
  const isLettered = width > NAME_PX || (longest(names).length > 3 && width * names.length > room);
  const style = {
    "--classes": names.length,
    "--names": `${Math.min(width, NAME_PX) + 10}px`,
    "--heading": `${isLettered ? 0 : width}px`,
  };
  return (
    <div
      class={`frame ${isLettered ? "lettered" : ""} ${names.length > 6 ? "dense" : ""}`}
      style={style}
    >
      {children}
    </div>
  );
}
