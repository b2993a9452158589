// Reads the bytes that figures/packing.py writes.

/** @import { CanvasSpec, Scene } from "./types.js" */
/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

const LENGTH_BYTES = 8;
const ARRAY_TYPES = {
  uint8: Uint8Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** A packet is a length, JSON text of that length, and a body. @param {Bytes} bytes */
export function splitPacket(bytes) {
  const end = LENGTH_BYTES + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const head = JSON.parse(new TextDecoder().decode(bytes.subarray(LENGTH_BYTES, end)));
  return { head, body: bytes.subarray(end) };
}

/** @param {string} text */
export function fromBase64(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

/** @param {object} head @param {Bytes | Blob} body */
export function joinPacket(head, body) {
  const text = new TextEncoder().encode(JSON.stringify(head));
  return new Blob([new Uint32Array([text.length, 0]), text, body]);
}

/** @param {Bytes} packed @returns {Promise<Scene>} */
export async function unpackScene(packed) {
  const { readable, writable } = new DecompressionStream("deflate");
  const writer = writable.getWriter(); // quicker than a pipe
  const [bytes] = await Promise.all([
    new Response(readable).arrayBuffer(),
    writer.write(packed),
    writer.close(),
  ]);
  const { head, body } = splitPacket(new Uint8Array(bytes));
  /** @type {Partial<CanvasSpec>[]} */
  const panels = head.panels;
  for (const mark of panels.flatMap((panel) => panel.marks ?? [])) {
    const tipped = ("tip" in mark && mark.tip?.numbers.map(({ values }) => values)) || [];
    for (const value of [...Object.values(mark), ...tipped])
      if (Object(value).dtype) attach(Object(value), body);
  }
  return head;
}

/**
 * Gives an array's description its values, without copying them.
 * @param {{ dtype: keyof ARRAY_TYPES, shape: number[], offset: number, data?: unknown }} array
 * @param {Bytes} body
 */
function attach(array, body) {
  const length = array.shape.reduce((product, side) => product * side);
  array.data = new ARRAY_TYPES[array.dtype](body.buffer, body.byteOffset + array.offset, length);
}
