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
  /** Disabled for the moment, as until a reply comes. */
  waits?: boolean;
  pressed?: boolean;
  tabIndex?: number;
  children?: ComponentChildren;
}

export function Button(props: Props) {
  const { label, icon, shortcut, children, look = children ? "plain" : "quiet" } = props;
  const disabled = props.disabled || props.waits;
  return (
    <button
      type="button"
      class={children ? look : `${look} square`}
      title={label}
      aria-label={label}
      aria-disabled={disabled}
      data-waits={(props.waits && !props.disabled) || undefined}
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
