import "./files.css";
import { FolderInput } from "lucide-preact";
import { useDroppedFiles, type Picked } from "./picking";

export function DropTarget({ onFiles }: { onFiles: (files: Picked[]) => void }) {
  if (!useDroppedFiles(onFiles)) return null;
  return (
    <div class="drop-target">
      <FolderInput />
      <p>Drop manifests, an export, usage or a scenario</p>
    </div>
  );
}
