// Keeps the page's files, so that it opens without a network. A new version takes over once all
// tabs of the old one are closed, so a page and its worker are always of one build.

declare const self: ServiceWorkerGlobalScope;
/** bundle.js fills these in. */
declare const BUILD: string;
declare const FILES: string[];

/** Caches belong to the whole host, which may have the page under several paths. */
const PREFIX = `cardsh ${self.registration.scope} `;
const CACHE = PREFIX + BUILD;

async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES.map((file) => new Request(file, { cache: "no-cache" })));
}

async function activate(): Promise<void> {
  for (const name of await caches.keys()) {
    if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  }
  await self.clients.claim();
}

async function answer(request: Request): Promise<Response> {
  const url = request.url.replace(/\/index\.html(?=$|[?#])/, "/");
  return (await caches.match(url, { cacheName: CACHE, ignoreSearch: true })) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});

export {};
