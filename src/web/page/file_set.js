// Of several files, which is the map, and which are the tilesets or the image that it names.

/** Only these can name other files. */
const NAMING = /\.(tmx|tmj|json|xml|ya?ml)$/i;
const PICTURE = /\.(pgm|png|bmp|jpe?g|gif|webp)$/i;

/** @param {File} file @param {File[]} others @returns {Promise<File[]>} */
async function namedBy(file, others) {
  if (!NAMING.test(file.name)) return [];
  const names = (await file.text()).split(/["'\\/\r\n]|: +| +#/).map((name) => name.trim());
  return others.filter((other) => other !== file && other.name.includes(".") && names.includes(other.name));
}

/**
 * Files may come together or one by one, in any order.
 * @param {File[]} dropped
 * @param {File[]} earlier  what was opened before
 * @returns {Promise<File[]>} the map, then what it names
 */
export async function gatherFiles(dropped, earlier) {
  const all = [...dropped, ...earlier.filter((old) => !dropped.some(({ name }) => name === old.name))];
  const sets = await Promise.all(all.map(async (file) => [file, ...(await namedBy(file, all))]));
  const isNamed = (/** @type {File} */ file) => sets.some((set) => set.indexOf(file) > 0);
  const rank = (/** @type {File[]} */ set) => (isNamed(set[0]) ? 0 : 2 * set.length + Number(NAMING.test(set[0].name)));
  return sets.filter((set) => set.some((file) => dropped.includes(file))).sort((a, b) => rank(b) - rank(a))[0];
}

/** @param {File} file @returns {boolean} */
export function isRobotMap({ name }) {
  return /\.ya?ml$/i.test(name);
}

/**
 * Whether a file could be the one that a map lacks, under another name.
 * @param {File} file
 * @param {string} name
 * @returns {boolean}
 */
export function canStandFor(file, name) {
  if (PICTURE.test(name)) return PICTURE.test(file.name);
  return name.includes(".") && file.name.toLowerCase().endsWith(name.slice(name.lastIndexOf(".")).toLowerCase());
}

/**
 * For choosing the options to offer. The server goes by the content, so a wrong guess does no harm.
 * @param {File} file
 * @returns {Promise<"level" | "picture" | "other">}
 */
export async function kindOf(file) {
  const start = await file.slice(0, 4000).text();
  if (/<map\b|"(layers|tilesets|tiledversion)"/.test(start)) return "level";
  return /^(.PNG|GIF8|RIFF|BM|P[25]\s|\ufffd\ufffd)/.test(start) ? "picture" : "other";
}
