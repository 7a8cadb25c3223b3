import type { Detail } from "../../../protocol";
import type { Session } from "../../state/session";
import { RowPicture } from "../Picture";

const PICTURES_A_CLASS = 4;

type Props = { session: Session; detail: Detail };

/** For a plain table: the row's features beside those of one trusted row of each class. */
function Comparison({ session: { setup }, detail }: Props) {
  const groups = detail.examples.filter(({ items }) => items.length);
  return (
    <table class="fixed comparison">
      <thead>
        <tr>
          <th scope="col">Feature</th>
          <th scope="col">This row</th>
          {groups.map(({ code }) => (
            <th key={code} scope="col" title={`Examples of ${setup.classes[code]}`}>
              {setup.classes[code]}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {setup.fields.map((name, index) => (
          <tr key={index}>
            <th scope="row" title={name}>
              {name}
            </th>
            <td title={detail.fields[index]}>{detail.fields[index]}</td>
            {groups.map(({ code, items: [first] }) => (
              <td key={code} class="muted" title={`Row ${first?.name}: ${first?.fields[index]}`}>
                {first?.fields[index]}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function TrustedExamples({ session, detail }: Props) {
  const { classes, hasPictures } = session.setup;
  if (detail.examples.some(({ items }) => items[0]?.fields.length))
    return <Comparison session={session} detail={detail} />;
  const opens = (position: number) => !session.pictures.at(position, "tile")?.problem;
  return detail.examples.map(({ code, items }) => (
    <div key={code} class="examples">
      <h3>Examples of {classes[code]}</h3>
      {items.length === 0 && <p class="muted">No row of this class is trusted.</p>}
      <ul class={hasPictures ? "tiles" : undefined}>
        {items
          .filter(({ position }) => opens(position))
          .slice(0, PICTURES_A_CLASS)
          .map(({ position, name, text }) => (
            <li key={position} class="clip" title={`Row ${name}${text && `: ${text}`}`}>
              {hasPictures ? (
                <RowPicture session={session} position={position} alt={`Row ${name}`} look="tile" />
              ) : (
                text
              )}
            </li>
          ))}
      </ul>
    </div>
  ));
}
