import type { ComponentChildren } from "preact";
import { Icon } from "./Icon";

interface Props {
  tone?: "info" | "warning" | "error";
  children: ComponentChildren;
}

export function Notice({ tone = "info", children }: Props) {
  return (
    <div class={`notice ${tone}`} role={tone === "error" ? "alert" : undefined}>
      <Icon name={tone === "info" ? "info" : "warning"} />
      <div>{children}</div>
    </div>
  );
}
