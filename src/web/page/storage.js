// The browser's own database, which unlike localStorage has room for large mazes and for files.
// A browser may refuse storage, and nothing is kept then.

const STORE = "work";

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

/** @template T @param {string} key @returns {Promise<T | undefined>} */
export function fetchStored(key) {
  return openStore("readonly").then((store) => resultOf(store.get(key))).catch(() => undefined);
}

/** @param {string} key @param {unknown} value @returns {Promise<boolean>} whether it was stored */
export async function store(key, value) {
  try {
    const { transaction } = /** @type {{ transaction: IDBTransaction }} */ ((await openStore("readwrite")).put(value, key));
    return await new Promise((resolve) => {
      transaction.oncomplete = () => resolve(true);
      transaction.onabort = () => resolve(false);
    });
  } catch {
    return false;
  }
}
