/** A button in running text. */
export function Link({ name, onClick, title }: { name: string; onClick(): void; title?: string }) {
  return (
    <button type="button" class="link" title={title} onClick={onClick}>
      {name}
    </button>
  );
}
