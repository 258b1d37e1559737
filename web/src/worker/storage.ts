// The engine's files in IndexedDB. Each has a version, so that no tab writes over another's work.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Engine } from "../../generated/engine.js";
import type { StorageFault } from "../messages.ts";

interface Schema extends DBSchema {
  files: { key: string; value: Uint8Array };
  versions: { key: string; value: string };
}

const STORES = ["files", "versions"] as const;
/** Stands for a file whose bytes in the engine are not the stored ones. */
const UNSTORED = "unstored";

class Overtaken extends Error {}

export function faultOf(cause: unknown): StorageFault {
  if (cause instanceof Overtaken) return "overtaken";
  return cause instanceof DOMException && cause.name === "QuotaExceededError" ? "full" : "lost";
}

export class Storage {
  /** The stored version that the engine has of each file. */
  private readonly held = new Map<string, string>();
  private connection: IDBPDatabase<Schema> | undefined;

  constructor(private readonly engine: Engine) {}

  private disconnect(): void {
    this.connection?.close();
    this.connection = undefined;
  }

  private async database(): Promise<IDBPDatabase<Schema>> {
    this.connection ??= await openDB<Schema>("cardsh", 1, {
      upgrade(database) {
        for (const store of STORES) database.createObjectStore(store);
      },
      blocking: () => this.disconnect(),
      terminated: () => this.disconnect(),
    });
    return this.connection;
  }

  /** Fails if nothing can be written, as in some private windows. */
  async prove(): Promise<void> {
    const { store, done } = (await this.database()).transaction("files", "readwrite");
    await Promise.all([store.put(new Uint8Array(1), ""), store.delete(""), done]);
  }

  /** Makes the engine's files the stored ones. */
  async pull(): Promise<void> {
    try {
      await this.load();
    } catch {
      // WebKit drops the connection of a tab in the background, and does not say so.
      this.disconnect();
      await this.load();
    }
  }

  private async load(): Promise<void> {
    const transaction = (await this.database()).transaction(STORES);
    // A request's failure is the one that is told.
    transaction.done.catch(() => {});
    const versions = transaction.objectStore("versions");
    const [paths, values] = await Promise.all([versions.getAllKeys(), versions.getAll()]);
    const stored = new Map(paths.map((path, index) => [path, values[index]]));
    for (const path of new Set([...this.held.keys(), ...paths])) {
      const version = stored.get(path);
      if (version === this.held.get(path)) continue;
      this.engine.load(path, await transaction.objectStore("files").get(path));
      this.hold(path, version);
    }
    // Left open, it would hold up other tabs' writes for as long as the request runs.
    await transaction.done;
  }

  /** Stores all these files or none. After a failure, the next pull puts them back. */
  async push(paths: string[]): Promise<void> {
    const files = paths.map((path) => {
      const bytes = this.engine.read(path);
      return { path, bytes, before: this.held.get(path), version: bytes && newVersion() };
    });
    for (const path of paths) this.hold(path, UNSTORED);

    const database = await this.database();
    const transaction = database.transaction(STORES, "readwrite", { durability: "strict" });
    const contents = transaction.objectStore("files");
    const versions = transaction.objectStore("versions");
    const write = async (): Promise<void> => {
      for (const { path, bytes, before, version } of files) {
        if ((await versions.get(path)) !== before) throw new Overtaken();
        await (bytes ? contents.put(bytes, path) : contents.delete(path));
        await (version ? versions.put(version, path) : versions.delete(path));
      }
    };
    const abandon = (cause: unknown): never => {
      if (!transaction.error) transaction.abort();
      throw cause;
    };
    await Promise.all([write().catch(abandon), transaction.done]);
    for (const { path, version } of files) this.hold(path, version);
  }

  private hold(path: string, version: string | undefined): void {
    if (version === undefined) this.held.delete(path);
    else this.held.set(path, version);
  }
}

function newVersion(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
