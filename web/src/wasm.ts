// The engine's code, compiled once for the page and all its workers.

async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch("engine.wasm");
  if (!response.ok) throw new Error(`engine.wasm could not be fetched (${response.status})`);
  // Compiling a stream would need a content type that not every host sets.
  return WebAssembly.compile(await response.arrayBuffer());
}

export const compiled: Promise<WebAssembly.Module> = compile();
