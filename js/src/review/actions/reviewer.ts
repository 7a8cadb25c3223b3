/** The reviewer's name. A browser remembers the one typed in place of a shared login. */

import type { Session } from "../state/session";

function key({ setup }: Session): string | null {
  return setup.login && `clwidgets.reviewer.${setup.login}`;
}

/** A sandboxed frame has no storage, and the name then lasts as long as the kernel. */
function storage(): Storage | null {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

export function rename(session: Session, name: string): void {
  const item = key(session);
  if (item) storage()?.setItem(item, name);
  session.ask("rename_reviewer", { name });
}

export function rememberedName(session: Session): string | null {
  const item = key(session);
  return (item && storage()?.getItem(item)) || null;
}

export function isUnnamed({ status, setup }: Session): boolean {
  return status.reviewer === setup.login;
}

export function restoreName(session: Session): void {
  const name = rememberedName(session);
  if (name && isUnnamed(session)) session.ask("rename_reviewer", { name });
}
