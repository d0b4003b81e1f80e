// Bytes as gzip in Base64.

const MOST_BYTES = 20 << 20;

/** @param {string} text */
export async function packed(text) {
  const bytes = await new Response(new Blob([text]).stream().pipeThrough(new CompressionStream("gzip"))).bytes();
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** It refuses what would swell past all reason. @param {string} base64 */
export function unpacked(base64) {
  let length = 0;
  const capped = new TransformStream({
    transform: (piece, out) => ((length += piece.length) > MOST_BYTES ? out.error(new Error("it is too large")) : out.enqueue(piece)),
  });
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(capped)).arrayBuffer();
}
