/**
 * Sets fields past the compiler: one that the types lack, or a `null`. Spread the result into an object, at any depth.
 *
 * ```ts
 * spec: { secretName: "web-tls", ...otherFields({ addedInTheNextRelease: true }) }
 * ```
 */
export function otherFields(fields: Record<string, unknown>): {} {
    return fields;
}
