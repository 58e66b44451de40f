import { linkToken, sandboxId } from "./router";
import { SandboxPage } from "./sandbox/SandboxPage";
import { recall } from "./start/recent";
import { StartPage } from "./start/StartPage";
import { Notices } from "./ui/Notices";

export function App() {
  const id = sandboxId.value;
  const token = linkToken.value ?? (id && recall(id)?.token) ?? "";
  return (
    <>
      {id ? <SandboxPage key={id + token} id={id} token={token} /> : <StartPage />}
      <Notices />
    </>
  );
}
