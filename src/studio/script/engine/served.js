// Asking the server, which replies in lines of JSON.
import { problem } from "studio/notices.js";

const LOST = {
  error: problem("The studio has stopped. Start it again on the same port, and open the new address that it prints: your edits will be there."),
  isLost: true,
};

/**
 * @template T
 * @param {string} path @param {unknown} request @param {Asking} asking
 * @returns {Promise<Reply<T>>}
 */
export async function post(path, request, { signal, onProgress } = {}) {
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(request), signal });
    if (response.status === 413) return { error: problem("The scenario's files are too large for the studio.") };
    if (!response.ok || !response.body) return LOST;
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let line = "";
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      line += read.value;
      for (let told; (told = line.match(/^\{"progress":(\d+)\}\n/)); line = line.slice(told[0].length)) onProgress?.(Number(told[1]));
    }
    if (signal?.aborted) return {};
    return line.endsWith("}") || line.endsWith("}\n") ? JSON.parse(line) : { error: problem("The work ended with no answer.") };
  } catch {
    return signal?.aborted ? {} : LOST;
  }
}
