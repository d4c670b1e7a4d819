// Durations as Pulumi's customTimeouts write them, such as "90s" or "1h15m".

const units: Record<string, number> = { ns: 1e-6, us: 1e-3, ms: 1, s: 1_000, m: 60_000, h: 3_600_000 };

/** Returns a duration in milliseconds. An error calls it by subject. */
export function parseDuration(text: string, subject: string): number {
    const part = /(\d+\.?\d*|\.\d+)(ns|us|ms|s|m|h)/g;
    if (text !== "0" && (typeof text !== "string" || text === "" || text.replace(part, "") !== "")) {
        throw new Error(`${subject}: ${JSON.stringify(text)} is not a duration such as 90s or 15m`);
    }
    return [...text.matchAll(part)].reduce((sum, [, amount, unit]) => sum + Number(amount) * units[unit], 0);
}

export function formatDuration(milliseconds: number): string {
    const seconds = Math.round(milliseconds / 1000);
    const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60)];
    return `${hours ? `${hours}h` : ""}${minutes ? `${minutes % 60}m` : ""}${seconds % 60}s`;
}
