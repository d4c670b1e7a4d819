// An SDK has data.ts here, which the generator writes.

import type { Plan } from "./install/plan";
import type { Rules } from "./notready";

export declare const packageName: string;
export declare const rules: Rules;
export declare const plan: Plan;
/** The names in helmOptions. */
export declare const helmOptionNames: string[];
