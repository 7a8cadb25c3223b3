/** A share from 0 to 1, with a tick at its threshold if it has one. */
export function Bar(props: { share: number; colour?: string; threshold?: number | null }) {
  const { share, colour, threshold } = props;
  return (
    <i class="bar" style={{ "--share": share, color: colour }}>
      {threshold != null && <i style={{ left: `${100 * threshold}%` }} />}
    </i>
  );
}
