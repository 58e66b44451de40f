import { linkedLesson, linkToken, sandboxId } from "./router";
import { LinkedLesson } from "./start/LinkedLesson";
import { SandboxPage } from "./sandbox/SandboxPage";
import { recall } from "./start/recent";
import { StartPage } from "./start/StartPage";
import { Notices } from "./ui/Notices";

export function App() {
  const id = sandboxId.value;
  const token = linkToken.value ?? (id && recall(id)?.token) ?? "";
  const { slug, packed } = linkedLesson.value;
  const start =
    slug || packed ? <LinkedLesson key={slug ?? packed} slug={slug} packed={packed} /> : <StartPage />;
  return (
    <>
      {id ? <SandboxPage key={id + token} id={id} token={token} /> : start}
      <Notices />
    </>
  );
}
