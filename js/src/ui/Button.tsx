import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "./Icon";

interface Props {
  onClick(event: MouseEvent): void;
  /** The accessible name and the hover text, for a button whose content does not say it. */
  label?: string;
  icon?: IconName;
  shortcut?: string;
  /** An icon alone is quiet unless told otherwise. */
  look?: "plain" | "primary" | "quiet";
  disabled?: boolean;
  pressed?: boolean;
  tabIndex?: number;
  children?: ComponentChildren;
}

export function Button(props: Props) {
  const { label, icon, shortcut, disabled, children, look = children ? "plain" : "quiet" } = props;
  return (
    <button
      type="button"
      class={children ? look : `${look} square`}
      title={label}
      aria-label={label}
      aria-disabled={disabled}
      aria-pressed={props.pressed}
      aria-keyshortcuts={shortcut}
      tabIndex={props.tabIndex}
      onClick={(event) => disabled || props.onClick(event)}
    >
      {icon && <Icon name={icon} />}
      {shortcut && (
        <span aria-hidden="true">
          <kbd>{shortcut.replace("Shift+", "⇧")}</kbd>
        </span>
      )}
      {children && <span class="clip">{children}</span>}
    </button>
  );
}
