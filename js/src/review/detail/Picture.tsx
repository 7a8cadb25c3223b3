import type { Picture as Content } from "../../protocol";
import { Icon } from "../../ui/Icon";

interface Props {
  picture: Content;
  alt: string;
  size: "thumbnail" | "example" | "large";
}

export function Picture({ picture: { url, isTiny, problem }, alt, size }: Props) {
  if (url)
    return (
      <img class={`picture ${size} ${isTiny ? "tiny" : ""}`} src={url} alt={alt} title={alt} />
    );
  return (
    <span class={`picture missing ${size}`} role="img" aria-label={problem} title={problem}>
      <Icon name="warning" />
      {size === "large" && problem}
    </span>
  );
}
