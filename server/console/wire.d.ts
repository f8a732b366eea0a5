// The members of the API's replies that the console reads. openapi/growler.yaml describes them in full.

/** A 64-bit integer: its digits where a number would round it. Compare two by `String()`. */
export type Long = number | string;
export type Properties = Record<string, string>;

export interface Warehouse {
    name: string;
    id: string;
    location: string;
    storage?: Properties;
    "storage-access"?: string;
    "table-defaults"?: Properties;
    "allowed-locations"?: string[];
    "import-locations"?: string[];
}

export interface Identifier {
    namespace: string[];
    name: string;
}

export interface Field {
    id: number;
    name: string;
    type: Type;
    required: boolean;
    doc?: string | null;
    "initial-default"?: unknown;
    "write-default"?: unknown;
}

export type Type =
    | string
    | { type: "struct"; fields: Field[] }
    | { type: "list"; "element-id": number; element: Type; "element-required": boolean }
    | {
          type: "map";
          "key-id": number;
          key: Type;
          "value-id": number;
          value: Type;
          "value-required": boolean;
      };

export interface Schema {
    "schema-id": number;
    fields: Field[];
    "identifier-field-ids"?: number[];
}

export interface Transformed {
    "source-id": number;
    transform: string;
}

export interface PartitionSpec {
    "spec-id": number;
    fields: (Transformed & { name: string })[];
}

export interface SortOrder {
    "order-id": number;
    fields: (Transformed & { direction: string; "null-order": string })[];
}

export interface Snapshot {
    "snapshot-id": Long;
    "parent-snapshot-id"?: Long | null;
    "sequence-number"?: Long;
    "timestamp-ms": Long;
    "manifest-list"?: string;
    "schema-id"?: number;
    summary?: Properties;
}

export interface SnapshotRef {
    type: string;
    "snapshot-id": Long;
    "max-ref-age-ms"?: Long | null;
    "max-snapshot-age-ms"?: Long | null;
    "min-snapshots-to-keep"?: number | null;
}

/** A file of format version 1 may have `schema` and `partition-spec` instead of the lists. */
export interface TableMetadata {
    "format-version": number;
    "table-uuid"?: string;
    location: string;
    "last-updated-ms": Long;
    schema?: Omit<Schema, "schema-id">;
    schemas?: Schema[];
    "current-schema-id"?: number;
    "partition-spec"?: PartitionSpec["fields"];
    "partition-specs"?: PartitionSpec[];
    "default-spec-id"?: number;
    "sort-orders"?: SortOrder[];
    "default-sort-order-id"?: number;
    properties?: Properties;
    "current-snapshot-id"?: Long | null;
    snapshots?: Snapshot[];
    refs?: Record<string, SnapshotRef>;
}

export interface ViewVersion {
    "version-id": number;
    "timestamp-ms": Long;
    "schema-id": number;
    summary: Properties;
    representations: { type: string; dialect?: string; sql?: string }[];
    "default-catalog"?: string | null;
    "default-namespace": string[];
}

export interface ViewMetadata {
    "view-uuid": string;
    location: string;
    "current-version-id": number;
    versions: ViewVersion[];
    schemas: Schema[];
    properties?: Properties;
}

export interface Loaded<Metadata> {
    "metadata-location": string;
    metadata: Metadata;
}

export interface Change {
    at: string;
    principal: string;
    action: string;
    warehouse?: string;
    namespace?: string[];
    name?: string;
    "new-location"?: string;
    detail?: Record<string, unknown>;
}

export interface RowCount {
    accuracy: "exact" | "at-most" | "unknown";
    rows?: Long;
    reason?: string;
}

export interface Job extends Identifier {
    id: string;
    kind: string;
    state: "queued" | "running" | "done" | "failed" | "cancelled";
    principal: string;
    scheduled: boolean;
    "dry-run": boolean;
    "created-at": string;
    "due-at"?: string;
    "finished-at"?: string;
    attempts: number;
    error?: string;
    progress: {
        phase?: string;
        "manifests-read"?: Long;
        snapshots?: Long;
        refs?: Long;
        files?: Long;
        bytes?: Long;
        skipped?: Long;
        uncertain?: Long;
        rows?: Long;
        paths?: string[];
        "total-files"?: Long;
        "total-bytes"?: Long;
        "snapshot-id"?: Long;
    };
}

export interface Dropped extends Identifier {
    id: string;
    kind: "table" | "view";
    "dropped-at": string;
    "kept-until": string;
    "purge-requested": boolean;
}

export interface Grant {
    grantee: string;
    privilege: string;
}
