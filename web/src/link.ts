// A script inside a link. It is in the address's fragment, which no server is sent.

export interface Script {
  name: string;
  text: string;
}

export const SHARED = "shared";

export function linkTo({ name, text }: Script): string {
  return new URL(`#${SHARED}/${new URLSearchParams({ name, text, end: "1" })}`, location.href).href;
}

/** `end` shows that no messenger has cut the link short. */
export function scriptIn(rest: string): Script {
  const parts = new URLSearchParams(rest);
  const [name, text] = [parts.get("name"), parts.get("text")];
  if (name === null || text === null || !parts.has("end")) {
    throw new Error("this link is incomplete; ask for it again, and copy all of it");
  }
  return { name, text };
}
