// The totals that a snapshot's summary records, and their charts.

import { chart } from "./chart.js";
import { h } from "./dom.js";
import { formatBytes, formatCompact, formatCount, isCount } from "./format.js";

/** @import { Snapshot } from "./wire.js" */

const TOTALS = [
    { title: "Rows", key: "total-records", base: 1000, format: formatCount, formatTick: formatCompact },
    {
        title: "Data files",
        key: "total-data-files",
        base: 1000,
        format: formatCount,
        formatTick: formatCompact,
    },
    {
        title: "Size",
        key: "total-files-size",
        base: 1024,
        format: formatBytes,
        formatTick: (/** @type {number} */ bytes) => formatBytes(String(BigInt(Math.round(bytes)))),
    },
];

const DELETE_COUNTS = [
    "added-delete-files",
    "total-delete-files",
    "total-position-deletes",
    "total-equality-deletes",
];

/** @param {Snapshot} snapshot */
function hasDeleteFiles({ summary }) {
    return DELETE_COUNTS.some((key) => Number(summary?.[key]) > 0);
}

/**
 * @param {Snapshot[]} ancestry Oldest first.
 * @param {Snapshot} marked One of them.
 */
export function totalsCharts(ancestry, marked) {
    const charts = TOTALS.map(({ key, format, ...look }) => {
        // A summary goes on counting the rows that delete files remove.
        if (key === "total-records" && ancestry.some(hasDeleteFiles)) look.title = "Rows, with deleted ones";
        const recorded = ancestry.filter((snapshot) => isCount(snapshot.summary?.[key]));
        // A writer whose clock is behind must not turn the line back.
        let time = -Infinity;
        const points = recorded.map(({ summary, "timestamp-ms": timestamp }) => {
            time = Math.max(time, Number(timestamp));
            return { time, value: Number(summary?.[key]), label: () => format(summary?.[key]) };
        });
        return chart({ ...look, points, marked: recorded.indexOf(marked) });
    });
    return h("div", { class: "charts" }, charts);
}
