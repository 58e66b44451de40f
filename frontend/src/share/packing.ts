// A scenario's text inside a link. It travels in the fragment, so no server has to keep it.

const MOST_BYTES = 8 << 20;

export async function pack(text: string) {
  const packed = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  return (await new Response(packed).bytes()).toBase64({ alphabet: "base64url", omitPadding: true });
}

export async function unpack(packed: string) {
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      if ((size += chunk.length) > MOST_BYTES) throw new RangeError();
      output.enqueue(chunk);
    },
  });
  try {
    const stream = new Blob([Uint8Array.fromBase64(packed, { alphabet: "base64url" })]).stream();
    return await new Response(
      stream.pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded),
    ).text();
  } catch (cause) {
    const fault = size > MOST_BYTES ? "holds more than 8 MiB" : "was cut short or changed on its way here";
    throw new Error(`The lesson's link ${fault}. Ask for the lesson as a file.`, { cause });
  }
}
