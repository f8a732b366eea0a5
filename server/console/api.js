// The routes of the public API that the console uses.

import { ApiError, encodeQuery, readJson, send, sendSignedIn } from "./http.js";
import { LEVEL_SEPARATOR, containerAt, relationAt } from "./place.js";

/** @import { Query } from "./http.js" */
/** @import { Place } from "./place.js" */
/** @import * as wire from "./wire.js" */

/**
 * Some rows of a list, newest first, and the way to the older ones if there are any.
 * @template Row
 * @typedef {{rows: Row[], older?: () => Promise<Batch<Row>>}} Batch
 */

const MANAGEMENT = "/management/v1";
const BATCH_SIZE = 200;

/** @param {Place} place */
const managed = (place) => `${MANAGEMENT}/warehouses/${encodeURIComponent(place.warehouse)}`;
/** @param {Place} place */
const namespaces = (place) => `/v1/${encodeURIComponent(place.warehouse)}/namespaces`;
/** @param {Place} place */
const joinedNamespace = (place) => place.namespace.join(LEVEL_SEPARATOR) || undefined;
/** @param {Place} place */
const namespace = (place) => `${namespaces(place)}/${encodeURIComponent(joinedNamespace(place) ?? "")}`;
/** @param {Place} place */
const within = (place) => ({ namespace: joinedNamespace(place), name: place.name || undefined });

/**
 * @param {string} path
 * @param {AbortSignal} signal
 * @param {Query} [query]
 */
async function get(path, signal, query) {
    return readJson(await sendSignedIn(path, { query, signal }));
}

/**
 * A change takes no signal: leaving the page must not leave its outcome in doubt.
 * @param {string} path
 * @param {object} body
 */
async function post(path, body) {
    await sendSignedIn(path, { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } });
}

/**
 * @param {string} path
 * @param {string} member Of the reply, that holds the rows.
 * @param {AbortSignal} signal
 * @param {Query} query
 * @returns {Promise<Batch<any>>}
 */
async function getBatch(path, member, signal, query) {
    const reply = await get(path, signal, { pageToken: "", pageSize: BATCH_SIZE, ...query });
    const pageToken = reply["next-page-token"];
    const older = () => getBatch(path, member, signal, { ...query, pageToken });
    // A page can be empty although more follow, for a caller who may see only some of the rows.
    if (pageToken && reply[member].length === 0) return older();
    return { rows: reply[member], older: pageToken ? older : undefined };
}

/**
 * @param {string} id
 * @param {string} secret
 * @returns {Promise<string>}
 */
export async function getToken(id, secret) {
    const body = encodeQuery({ grant_type: "client_credentials", client_id: id, client_secret: secret });
    const headers = { "Content-Type": "application/x-www-form-urlencoded" };
    return (await readJson(await send("/v1/oauth/tokens", { body, headers }))).access_token;
}

/**
 * Fails unless the catalog takes the token.
 * @param {string} token
 */
export async function checkToken(token) {
    await send(`${MANAGEMENT}/warehouses`, { headers: { Authorization: `Bearer ${token}` } });
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<wire.Warehouse[]>}
 */
export async function listWarehouses(signal) {
    return (await get(`${MANAGEMENT}/warehouses`, signal)).warehouses;
}

/**
 * The warehouse of a place. It comes from the list, since only administrators may ask for a single one.
 * @param {Place} place
 * @param {AbortSignal} signal
 */
export async function findWarehouse(place, signal) {
    const found = (await listWarehouses(signal)).find(({ name }) => name === place.warehouse);
    if (!found) throw new ApiError(404, `Warehouse does not exist: ${place.warehouse}`);
    return found;
}

/**
 * What lies directly in a place: namespaces first, then tables, then views.
 * @param {Place} place
 * @param {AbortSignal} signal
 * @param {number} [limit] For each kind.
 * @returns {Promise<{children: Place[], isComplete: boolean}>}
 */
export async function listChildren(place, signal, limit) {
    if (place.kind === "catalog") {
        const children = (await listWarehouses(signal)).map(({ name }) => containerAt(name));
        return { children, isComplete: true };
    }
    const paging = limit ? { pageToken: "", pageSize: limit } : {};
    const kinds = place.kind === "namespace" ? /** @type {const} */ (["table", "view"]) : [];
    const replies = await Promise.all([
        get(namespaces(place), signal, { parent: joinedNamespace(place), ...paging }),
        ...kinds.map((kind) => get(`${namespace(place)}/${kind}s`, signal, paging)),
    ]);
    /** @type {[{namespaces: string[][]}, ...{identifiers: wire.Identifier[]}[]]} */
    const [nested, ...relations] = replies;
    const children = [
        ...nested.namespaces.map((levels) => containerAt(place.warehouse, levels)),
        ...kinds.flatMap((kind, index) =>
            (relations[index]?.identifiers ?? []).map((each) => relationAt(kind, place.warehouse, each)),
        ),
    ];
    return { children, isComplete: !replies.some((reply) => reply["next-page-token"]) };
}

/**
 * @param {Place} place
 * @param {AbortSignal} signal
 * @returns {Promise<wire.Properties>}
 */
export async function loadNamespaceProperties(place, signal) {
    return (await get(namespace(place), signal)).properties;
}

/** @type {{path: string, etag: string, loaded: wire.Loaded<any>} | undefined} */
let lastLoad;

/**
 * The tabs of a table share one download. The catalog is still asked each time, so grants and commits count.
 * @param {Place} place
 * @param {AbortSignal} signal
 */
async function loadRelation(place, signal) {
    const path = `${namespace(place)}/${place.kind}s/${encodeURIComponent(place.name)}`;
    const known = lastLoad?.path === path ? lastLoad : undefined;
    const response = await sendSignedIn(path, { signal, headers: known && { "If-None-Match": known.etag } });
    if (known && response.status === 304) return known.loaded;
    // Only these members, so that no vended storage key is kept.
    const { metadata, "metadata-location": location } = await readJson(response);
    const loaded = { metadata, "metadata-location": location };
    lastLoad = { path, etag: response.headers.get("ETag") ?? "", loaded };
    return loaded;
}

/** @type {(place: Place, signal: AbortSignal) => Promise<wire.Loaded<wire.TableMetadata>>} */
export const loadTable = loadRelation;

/** @type {(place: Place, signal: AbortSignal) => Promise<wire.Loaded<wire.ViewMetadata>>} */
export const loadView = loadRelation;

/**
 * @param {{warehouse?: string, principal?: string, pageSize?: number}} query
 * @param {AbortSignal} signal
 * @returns {Promise<Batch<wire.Change>>}
 */
export function listHistory(query, signal) {
    return getBatch(`${MANAGEMENT}/history`, "changes", signal, query);
}

/**
 * @param {Place} place
 * @param {AbortSignal} signal
 * @returns {Promise<Batch<wire.Job>>}
 */
export function listJobs(place, signal) {
    return getBatch(`${managed(place)}/jobs`, "jobs", signal, within(place));
}

/**
 * @param {Place} place
 * @param {string} snapshotId
 * @param {AbortSignal} signal
 * @returns {Promise<wire.RowCount>}
 */
export function countRows(place, snapshotId, signal) {
    const parent = `${managed(place)}/namespaces/${encodeURIComponent(joinedNamespace(place) ?? "")}`;
    const table = `${parent}/tables/${encodeURIComponent(place.name)}`;
    return get(`${table}/row-count`, signal, { "snapshot-id": snapshotId });
}

/**
 * @param {Place} place
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<wire.Job>}
 */
export function showJob(place, id, signal) {
    return get(`${managed(place)}/jobs/${id}`, signal);
}

/**
 * @param {Place} place
 * @param {AbortSignal} signal
 * @returns {Promise<Batch<wire.Dropped>>}
 */
export function listDropped(place, signal) {
    return getBatch(`${managed(place)}/dropped`, "dropped", signal, within(place));
}

/**
 * @param {string} id
 * @param {Place} destination
 */
export function undrop(id, destination) {
    const as = { namespace: destination.namespace, name: destination.name };
    return post(`${managed(destination)}/dropped/${id}/undrop`, { as });
}

/**
 * @param {Place} place
 * @param {AbortSignal} signal
 * @returns {Promise<wire.Grant[]>}
 */
export async function listGrants(place, signal) {
    return (await get(`${managed(place)}/grants`, signal, { on: place.kind, ...within(place) })).grants;
}

/**
 * @param {"grant" | "revoke"} action
 * @param {Place} place
 * @param {wire.Grant} grant
 */
export function changeGrant(action, place, { grantee, privilege }) {
    return post(`${managed(place)}/grants${action === "revoke" ? "/revoke" : ""}`, {
        grantee,
        privilege,
        on: place.kind,
        namespace: place.namespace.length ? place.namespace : undefined,
        name: place.name || undefined,
    });
}
