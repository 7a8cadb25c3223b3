import { Link } from "../ui/Link";
import type { Session } from "./state/session";

/** The method's terms are for those who teach it or know it, and are hidden from the rest. */
export function MethodSwitch({ session: { showsMethod } }: { session: Session }) {
  const toggle = () => {
    showsMethod.value = !showsMethod.value;
  };
  return <Link name={`${showsMethod.value ? "Hide" : "Show"} the method`} onClick={toggle} />;
}
