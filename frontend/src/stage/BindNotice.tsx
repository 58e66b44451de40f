import { Link2, X } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { IconButton } from "../ui/Button";
import { Listing } from "../ui/Listing";
import { lastBinding } from "./binding";

const dismiss = () => {
  lastBinding.value = null;
};

/** What a binding made by hand stands for. It stays until dismissed, to be read and copied. */
export function BindNotice() {
  const binding = lastBinding.value;
  useEffect(() => dismiss, []);
  return (
    <div class="bind-notice" aria-live="polite">
      {binding && (
        <section class="notice" aria-label="Binding">
          <Link2 />
          <div>
            <strong>
              You bound {binding.pod} to {binding.node}
            </strong>
            {!binding.fits && <p>Its requests do not fit there, so expect the kubelet to reject it.</p>}
            <Listing title="On a real cluster" text={binding.spelled.commands.join("\n")} />
          </div>
          <IconButton icon={X} label="Dismiss" onClick={dismiss} />
        </section>
      )}
    </div>
  );
}
