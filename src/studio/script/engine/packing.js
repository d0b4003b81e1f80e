// Bytes as Base64, and as gzip.

export const MOST_BYTES = 20 << 20;

/** @param {Blob} blob @returns {Promise<string>} */
export const toBase64 = (blob) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });

/** @param {string} base64 */
export const fromBase64 = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

/** @param {string} text */
export const packed = async (text) => toBase64(await new Response(new Blob([text]).stream().pipeThrough(new CompressionStream("gzip"))).blob());

/** It refuses what would unpack to more than the limit. @param {string} base64 */
export async function unpacked(base64) {
  let length = 0;
  const capped = new TransformStream({
    transform: (piece, out) => ((length += piece.length) > MOST_BYTES ? out.error(new Error("it is too large")) : out.enqueue(piece)),
  });
  return new Response(new Blob([fromBase64(base64)]).stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(capped)).arrayBuffer();
}
