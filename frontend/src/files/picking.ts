import { useEffect, useState } from "preact/hooks";

/** A file, and its path if it came in a folder. */
export interface Picked {
  file: File;
  path: string;
}

const WORTH_SENDING = /\.(ya?ml|json|csv|tsv|txt)$/i;
const HIDDEN_OR_LOGS = /(^|\/)\.|\/logs\.txt$/;

/** Of a folder, only what could be input: a support bundle is mostly logs. */
const isWanted = ({ path }: Picked) => !path || (WORTH_SENDING.test(path) && !HIDDEN_OR_LOGS.test(path));

export const pickedIn = (input: HTMLInputElement) =>
  [...(input.files ?? [])].map((file) => ({ file, path: file.webkitRelativePath })).filter(isWanted);

async function filesUnder(entry: FileSystemEntry, top = true): Promise<Picked[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((done, fail) => (entry as FileSystemFileEntry).file(done, fail));
    return [{ file, path: top ? "" : entry.fullPath.slice(1) }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Picked[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
    if (!batch.length) return found;
    for (const inner of batch) found.push(...(await filesUnder(inner, false)));
  }
}

async function dropped({ items }: DataTransfer) {
  // The items are only readable until the first await.
  const parts = [...items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? filesUnder(entry) : Promise.resolve(file ? [{ file, path: "" }] : []);
  });
  return (await Promise.all(parts)).flat().filter(isWanted);
}

/** Takes files dropped anywhere on the page. Returns whether some are being held over it. */
export function useDroppedFiles(take: (files: Picked[]) => void) {
  const [hovering, setHovering] = useState(false);
  useEffect(() => {
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.type === "drop") void dropped(event.dataTransfer).then(take);
      setHovering(event.type === "dragover" || (event.type === "dragleave" && !!event.relatedTarget));
    };
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, handle, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, [take]);
  return hovering;
}
