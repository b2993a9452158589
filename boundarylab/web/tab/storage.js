// Where a tab keeps things. Session storage is the tab's own, but small. IndexedDB has room for
// files, but all tabs share it and it outlasts them, so it only ever gets encrypted bytes.

/** @typedef {{ id: string, blob: Blob, storedAt: number }} StoredFile */

const PREFIX = "boundary-lab-";
const FILES = "files";

/** @param {string} name */
export function load(name) {
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + name) ?? "null");
  } catch {
    return null; // storage is switched off
  }
}

/** Says whether there was room. @param {string} name @param {unknown} value */
export function store(name, value) {
  try {
    sessionStorage.setItem(PREFIX + name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/**
 * Makes one request of the stored files, and waits until it is safely done.
 * @template Result @param {(files: IDBObjectStore) => IDBRequest<Result>} use
 * @returns {Promise<Result>}
 */
export async function withFiles(use) {
  /** @type {IDBDatabase} */
  const database = await new Promise((resolve, reject) => {
    const opening = indexedDB.open("boundary-lab");
    opening.onupgradeneeded = () => opening.result.createObjectStore(FILES, { keyPath: "id" });
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(FILES, "readwrite");
    const request = use(transaction.objectStore(FILES));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
    database.close(); // once the transaction has ended
  });
}

/** @returns {Promise<StoredFile[]>} */
export const storedFiles = () => withFiles((files) => files.getAll()).catch(() => []);
