// What the browser keeps. Its database, unlike localStorage, has room for large mazes and for files.
// A browser may refuse storage, and nothing is kept then.

const STORE = "work";

/**
 * It lasts over reloads, until the tab closes.
 * @returns {Storage | null}
 */
export function tabStorage() {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @param {IDBTransactionMode} mode @returns {Promise<IDBObjectStore>} */
async function openStore(mode) {
  if (!database) {
    const request = indexedDB.open("mazed");
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    database = resultOf(request);
  }
  return (await database).transaction(STORE, mode).objectStore(STORE);
}

/** @template T @returns {Promise<(T & { key: string })[]>} */
export async function fetchAll() {
  try {
    const records = await openStore("readonly");
    const [keys, values] = await Promise.all([resultOf(records.getAllKeys()), resultOf(records.getAll())]);
    return values.map((value, i) => ({ ...value, key: keys[i] }));
  } catch {
    return [];
  }
}

/**
 * @param {string} key
 * @param {object} value
 * @param {string[]} evicted  the keys of records that make room for it
 * @returns {Promise<boolean>} whether it was stored
 */
export async function store(key, value, evicted) {
  try {
    const records = await openStore("readwrite");
    for (const old of evicted) records.delete(old);
    records.put(value, key);
    return await new Promise((resolve) => {
      records.transaction.oncomplete = () => resolve(true);
      records.transaction.onabort = () => resolve(false);
    });
  } catch {
    return false;
  }
}
