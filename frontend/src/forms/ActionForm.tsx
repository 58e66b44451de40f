import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../api/http";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";
import { isRefusal } from "../ui/Notices";
import { Alarm } from "../ui/Text";
import { Spelling, type Actions } from "./Spelling";

interface Props {
  submit: string;
  /** All that `actions` depends on. */
  input: unknown;
  actions: Actions;
  /** Spelled in place of `actions`, where those would be too long to read. */
  sample?: Actions;
  children: ComponentChildren;
}

/** Closes its dialog once every action is accepted, and stays to be corrected if one is not. */
export function ActionForm({ submit, input, actions, sample = actions, children }: Props) {
  const { client } = useSession();
  const form = useRef<HTMLFormElement>(null);
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<{ title: string; lines: string[] } | null>(null);
  useLayoutEffect(() => {
    if (failure) form.current?.querySelector(".alarm")?.scrollIntoView({ block: "nearest" });
  }, [failure]);

  const perform = async () => {
    for (const action of await actions()) {
      const lines = (await client.act(action)).filter(isRefusal).map(({ message }) => message);
      if (lines.length) {
        setFailure({ title: "Kubernetes refused", lines });
        return;
      }
    }
    form.current?.closest("dialog")?.close();
  };
  const onSubmit = (event: Event) => {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    setFailure(null);
    void perform()
      .catch((error: unknown) => setFailure({ title: "That did not work", lines: [messageOf(error)] }))
      .then(() => setBusy(false));
  };
  return (
    <form ref={form} class="action-form" onSubmit={onSubmit}>
      <div class="fields">
        {children}
        {failure && (
          <Alarm>
            <strong>{failure.title}</strong>
            {failure.lines.map((line) => (
              <p>
                <samp>{line}</samp>
              </p>
            ))}
          </Alarm>
        )}
        <div class="buttons wide">
          <Button type="submit" look="primary" aria-busy={busy}>
            {submit}
          </Button>
        </div>
      </div>
      <Spelling input={input} actions={() => (form.current?.matches(":valid") ? sample() : [])} />
    </form>
  );
}
