import { messageOf } from "../api/http";
import { server } from "../api/client";
import { Interlude } from "../sandbox/Interlude";
import { unpack } from "../share/packing";
import { Link } from "../ui/Button";
import { useLoaded } from "../ui/hooks";
import { Loading } from "../ui/Text";
import { startScenario } from "./launch";
import { navigate } from "../router";

/** Opens the lesson that a link names or holds, in place of the link, so that Back does not open another. */
export function LinkedLesson({ slug, packed }: { slug: string | null; packed: string | null }) {
  const { error } = useLoaded(async () => {
    const source = await (slug ? server.lessonText(slug) : unpack(packed ?? ""));
    navigate(await startScenario(source, slug ?? undefined), { replace: true });
  });
  return (
    <Interlude>
      {error === undefined ? (
        <Loading>Opening the lesson</Loading>
      ) : (
        <>
          <h1>This lesson does not open</h1>
          <p>{messageOf(error)}</p>
          <Link class="button primary" href="/">
            Go to the start page
          </Link>
        </>
      )}
    </Interlude>
  );
}
