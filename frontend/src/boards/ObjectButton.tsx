import type { ObjectRef } from "../api/types";
import { qualified } from "../format";
import { isShown, show } from "../router";

/** An object's name, which opens its panel. */
export function ObjectButton({ object, children }: { object: ObjectRef; children?: string }) {
  return (
    <button
      class="object-name clip"
      title={object.name}
      aria-pressed={isShown(object)}
      onClick={() => show(object)}
    >
      {children ?? qualified(object)}
    </button>
  );
}
