import { Fragment, type FunctionComponent } from "preact";
import { useState } from "preact/hooks";
import { uniqueId } from "../../bridge";
import { percent, plural } from "../../format";
import { Button } from "../../ui/Button";
import { Combobox } from "../../ui/Combobox";
import { Dialog } from "../../ui/Dialog";
import { Segmented } from "../../ui/Segmented";
import { decideGroup } from "../actions/copies";
import { amend, decideCurrent, offerList, sizeOf, toggleTag } from "../actions/deciding";
import type { Outcome } from "../actions/outcome";
import { KEY_HELP } from "../keys";
import { MethodSwitch } from "../MethodSwitch";
import type { Choosing, Session } from "../state/session";
import { AdoptDialog } from "./AdoptDialog";
import { BulkDialog } from "./BulkDialog";
import { CreateDialog, MergeDialog, RenameDialog } from "./ClassDialogs";
import { ReviewerDialog } from "./ReviewerDialog";
import { ZoomDialog } from "./ZoomDialog";

interface Props {
  session: Session;
  close(): void;
}

const SAMPLE_SIZES = [50, 100, 300, 1000].map((size) => [size, `${size} rows`] as const);

function Help({ session, close }: Props) {
  return (
    <Dialog title="Keys" size="wide" onClose={close}>
      <dl class="keys">
        {KEY_HELP.map(([keys, meaning]) => (
          <Fragment key={keys}>
            <dt class="cluster">
              {keys.split(" ").map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{meaning}</dd>
          </Fragment>
        ))}
      </dl>
      <p class="muted small">
        Suspicion is at first a rank, with #1 the most suspect row. Once your decisions show how
        often such rows are wrong, it is the chance of that. The queue learns from each decision,
        and reorders the rows that you have not seen. <MethodSwitch session={session} />
      </p>
    </Dialog>
  );
}

function SpotCheck({ session, close }: Props) {
  const [size, setSize] = useState(100);
  const draw = () => {
    session.ask("spot_check", { size, uid: uniqueId() });
    close();
  };
  return (
    <Dialog title="Spot check" onClose={close}>
      <p>
        Judge a random sample without seeing the model's suggestions. That gives a 95% interval for
        the errors that remain, however poor the model is. A larger sample gives a narrower one.
      </p>
      <div class="line" style="justify-content: space-between">
        <Segmented label="Sample size" options={SAMPLE_SIZES} value={size} onChange={setSize} />
        <Button look="primary" onClick={draw}>
          Draw the sample
        </Button>
      </div>
    </Dialog>
  );
}

function ClassChoice({ session, close, target, note, isForGroup }: Props & Choosing) {
  const { tags, classes } = session.setup;
  const row =
    "rows" in target && (isForGroup || !session.picked.value.size) ? target.rows[0] : undefined;
  const detail = row && session.cache.details.value.get(row.position);
  const evidence = detail?.evidence ?? [];
  const present = row ? (session.verdict(row)?.label ?? row.given) : [];

  const hint = (code: number) => {
    if (tags) return present.includes(code) ? "remove" : "add";
    if (row?.given.includes(code)) return row.opinion ? "given" : "its label";
    const found = evidence.find((each) => each.code === code);
    return found && percent(found.probability);
  };
  const choose = (code: number) => {
    close();
    const relabel: Outcome = { decision: "relabel", label: [code] };
    if (!row) session.openDialog({ kind: "bulk", target, note, ...relabel });
    else if (isForGroup) decideGroup(session, row, [code], true);
    else if (tags) toggleTag(session, row, code);
    // The list can change under an open dialog, from Python or from another view.
    else if (row.position !== session.current?.position) amend(session, row, relabel);
    else decideCurrent(session, row.given.includes(code) ? "reject" : "relabel", [code]);
  };
  // The kernel sets a list's rows aside for one set of classes only, so they are counted again.
  const onCreated = (code: number) =>
    "offer" in target
      ? offerList(session, { decision: "relabel", label: [code], note })
      : choose(code);
  const create = (name: string) => session.openDialog({ kind: "create", name, onCreated });
  const copies = isForGroup ? " and its copies" : "";
  const subject = row ? `row ${row.name}${copies}` : plural(sizeOf(target), "row");
  return (
    <Dialog title={`${tags ? "Toggle a tag of" : "Another class for"} ${subject}`} onClose={close}>
      {detail?.prose[0] && <p class="clip">{detail.prose[0]}</p>}
      <Combobox
        label={tags ? "Type a tag" : "Type a class"}
        names={classes}
        favourites={[...evidence.map(({ code }) => code), ...present]}
        hint={hint}
        novel={{ text: (typed) => `Create “${typed}”…`, onChoose: create }}
        onChoose={choose}
      />
    </Dialog>
  );
}

const DIALOGS = {
  help: Help,
  spot_check: SpotCheck,
  adopt: AdoptDialog,
  reviewer: ReviewerDialog,
  zoom: ZoomDialog,
  class: ClassChoice,
  bulk: BulkDialog,
  create: CreateDialog,
  rename: RenameDialog,
  merge: MergeDialog,
};

export function Dialogs({ session }: { session: Session }) {
  const dialog = session.dialog.value;
  const close = () => {
    session.dialog.value = null;
  };
  if (!dialog) return null;
  const Open = DIALOGS[dialog.kind] as FunctionComponent<Props>;
  return <Open session={session} close={close} {...dialog} />;
}
