import { useLayoutEffect } from "preact/hooks";
import type { Picture as Content } from "../../protocol";
import { Icon } from "../../ui/Icon";
import type { Session } from "../state/session";

interface Props {
  alt: string;
  look: "thumbnail" | "tile" | "large";
}

export function Picture({ picture, alt, look }: Props & { picture?: Content }) {
  if (!picture) return <span class={`picture missing ${look}`} />;
  const { url, isTiny, isTransparent, problem } = picture;
  const traits = `${isTiny ? "tiny" : ""} ${isTransparent ? "see-through" : ""}`;
  if (url) return <img class={`picture ${look} ${traits}`} src={url} alt={alt} />;
  return (
    <span class={`picture missing ${look}`} role="img" aria-label={problem} title={problem}>
      <Icon name="warning" />
      {look === "large" && problem}
    </span>
  );
}

export function RowPicture(props: Props & { session: Session; position: number }) {
  const { session, position, alt, look } = props;
  const size = look === "large" ? "item" : "tile";
  useLayoutEffect(() => session.pictures.show(position, size), [session, position, size]);
  return <Picture picture={session.pictures.at(position, size)} alt={alt} look={look} />;
}
