// The three Skat screens.

import { tabs } from "../navigation.ts";
import type { Screen } from "../screen.ts";
import { say } from "../words.ts";
import { advice } from "./advice.ts";
import { bilingual } from "./bilingual.ts";
import { drill } from "./drill.ts";
import { list } from "./list.ts";

export function skat(): Screen {
  return bilingual((languages) =>
    tabs(
      "skat",
      [
        ["drill", say("drill"), drill],
        ["advice", say("advice"), advice],
        ["list", say("list"), list],
      ],
      languages,
    ),
  );
}
