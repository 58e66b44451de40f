import { Check, Copy } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { Button } from "./Button";
import { attempt } from "./Notices";

const CONFIRMED_MS = 2000;

export function CopyButton({ text, what, look }: { text: string; what: string; look?: "quiet" }) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = copied ? setTimeout(() => setCopied(false), CONFIRMED_MS) : undefined;
    return () => clearTimeout(timer);
  }, [copied]);
  const copy = async () => {
    await navigator.clipboard.writeText(text);
    setCopied(true);
  };
  // Browsers offer the clipboard only on HTTPS and loopback.
  if (!isSecureContext) return null;
  return (
    <Button
      look={look}
      icon={copied ? Check : Copy}
      title={`Copy ${what}`}
      onClick={() => void attempt(copy)}
    >
      {copied ? "Copied" : "Copy"}
    </Button>
  );
}
