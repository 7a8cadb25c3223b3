import type { Examples, Setup } from "../../protocol";
import { Picture } from "./Picture";

export function TrustedExamples({ setup, examples }: { setup: Setup; examples: Examples[] }) {
  return (
    <div class="stack">
      {examples.map(({ code, items }) => (
        <div key={code}>
          <h3 class="clip">Typical {setup.classes[code]}</h3>
          {items.length === 0 && <p class="muted small">No row of this class is trusted.</p>}
          <ul class={setup.hasPictures ? "line" : "small"}>
            {items.map(({ name, image, text }, place) => (
              <li key={place} class="clip" title={image ? undefined : `Row ${name}: ${text}`}>
                {image ? <Picture picture={image} alt={`Row ${name}`} size="example" /> : text}
              </li>
            ))}
          </ul>
        </div>
      ))}
    </div>
  );
}
