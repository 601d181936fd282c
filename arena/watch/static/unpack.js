// Reads the game that page.py packed.

const ARRAY_TYPES = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array };
const LENGTH_BYTES = 8;

async function unpack(base64) {
  const binary = atob(base64);
  const packed = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) packed[at] = binary.charCodeAt(at);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const buffer = await new Response(stream).arrayBuffer();
  const length = new DataView(buffer).getUint32(0, true);
  const text = new TextDecoder().decode(new Uint8Array(buffer, LENGTH_BYTES, length));
  const revive = (_, value) => (value?.arrayAt === undefined ? value : readArray(buffer, LENGTH_BYTES + length, value));
  return JSON.parse(text, revive);
}

/** A flat array that knows the `width` of its rows. Each row was kept as its difference from the one before. */
function readArray(buffer, start, { arrayAt, bytes, shape: [rows, width = 1] }) {
  const array = new ARRAY_TYPES[bytes](buffer, start + arrayAt, rows * width);
  for (let at = width; at < array.length; at++) array[at] += array[at - width];
  return Object.assign(array, { width });
}
