openapi: 3.1.0
info:
  title: Growler
  version: "1"
  description: |
    Every route that Growler serves. Those under `/v1/` follow Apache Iceberg's REST catalog protocol and keep
    its operation ids; the others are Growler's own.

    - A path may leave out `{prefix}`, and then reaches the warehouse named `default`. Empty segments are ignored.
    - A body is JSON, whatever its `Content-Type`. Null stands for an absent optional member, and a repeated key is
      an error. Unknown members are ignored under `/v1/` and in functions, and refused elsewhere.
    - Every reply has an `X-Request-Id`, which is also on the request's line in the log.
    - `growler routes` prints the privilege that each route needs.
    - A 4xx or 503 reply means that nothing was changed.
    - HEAD on a route that lists only GET is answered like GET, without the body.
    - An unknown path gets 404, and a known path with another method gets 405 with `Allow`. Both have the usual
      error body.
servers:
  - url: http://127.0.0.1:8181
security:
  - Token: []

paths:
  /health/live:
    get:
      operationId: checkLive
      summary: Tell whether the process answers
      security: []
      responses:
        "200": { $ref: "#/components/responses/Healthy" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /health/ready:
    get:
      operationId: checkReady
      summary: Tell whether the database answers too
      security: []
      responses:
        "200": { $ref: "#/components/responses/Healthy" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /metrics:
    get:
      operationId: getMetrics
      summary: This daemon's figures, for Prometheus. They hold no names
      security: []
      responses:
        "200": { description: In the text format., content: { text/plain: {} } }
        "304": { description: It still has the given `ETag`. }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /console:
    get:
      operationId: getConsole
      summary: The console's page
      security: []
      responses:
        "200": { description: The page., content: { text/html: {} } }
        "304": { description: It still has the given `ETag`. }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /console/{file}:
    get:
      operationId: getConsoleFile
      summary: One of the console's files
      security: []
      parameters:
        - { name: file, in: path, required: true, schema: { type: string } }
      responses:
        "200": { description: The file., content: { text/html: {}, text/javascript: {}, text/css: {}, image/svg+xml: {} } }
        "304": { description: It still has the given `ETag`. }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /v1/oauth/tokens:
    post:
      operationId: getToken
      summary: Get a bearer token for a client's credentials, or in exchange for one that is still good
      security: []
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded: { schema: { $ref: "#/components/schemas/TokenRequest" } }
      responses:
        "200":
          description: The token.
          content: { application/json: { schema: { $ref: "#/components/schemas/Token" } } }
        "400": { $ref: "#/components/responses/LoginRefused" }
        "401": { $ref: "#/components/responses/LoginRefused" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /v1/config:
    get:
      operationId: getConfig
      summary: Get a warehouse's prefix and the routes that are served
      parameters:
        - name: warehouse
          in: query
          description: A warehouse's name or location. Without it, the warehouse named `default`.
          schema: { type: string }
      responses:
        "200":
          description: The settings for a client.
          content: { application/json: { schema: { $ref: "#/components/schemas/Config" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /v1/{prefix}/namespaces:
    parameters:
      - { $ref: "#/components/parameters/Prefix" }
    get:
      operationId: listNamespaces
      summary: List the namespaces directly below one, or at the top
      parameters:
        - { $ref: "#/components/parameters/Parent" }
        - { $ref: "#/components/parameters/PageToken" }
        - { $ref: "#/components/parameters/PageSize" }
      responses:
        "200":
          description: The namespaces, each with all of its levels, in byte order.
          content: { application/json: { schema: { $ref: "#/components/schemas/NamespacePage" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    post:
      operationId: createNamespace
      summary: Create a namespace, and any missing namespace above it
      parameters:
        - { $ref: "#/components/parameters/IdempotencyKey" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/CreateNamespaceRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/Namespace" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /v1/{prefix}/namespaces/{namespace}:
    parameters:
      - { $ref: "#/components/parameters/Prefix" }
      - { $ref: "#/components/parameters/Namespace" }
    get:
      operationId: loadNamespaceMetadata
      summary: Get a namespace's properties
      responses:
        "200": { $ref: "#/components/responses/Namespace" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    head:
      operationId: namespaceExists
      summary: Tell whether a namespace exists
      responses:
        "204": { $ref: "#/components/responses/Exists" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    delete:
      operationId: dropNamespace
      summary: Drop an empty namespace
      description: A namespace that holds a table, view, function or other namespace gets 409.
      parameters:
        - { $ref: "#/components/parameters/IdempotencyKey" }
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /v1/{prefix}/namespaces/{namespace}/properties:
    parameters:
      - { $ref: "#/components/parameters/Prefix" }
      - { $ref: "#/components/parameters/Namespace" }
    post:
      operationId: updateProperties
      summary: Set and remove a namespace's properties
      description: A key that is both set and removed gets 422.
      parameters:
        - { $ref: "#/components/parameters/IdempotencyKey" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/UpdatePropertiesRequest" } } }
      responses:
        "200":
          description: What became of each key.
          content: { application/json: { schema: { $ref: "#/components/schemas/PropertyChanges" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /v1/{prefix}/namespaces/{namespace}/tables:
    parameters:
      - { $ref: "#/components/parameters/Prefix" }
      - { $ref: "#/components/parameters/Namespace" }
    get:
      operationId: listTables
      summary: List a namespace's tables
      parameters:
        - { $ref: "#/components/parameters/PageToken" }
        - { $ref: "#/components/parameters/PageSize" }
      responses:
        "200": { $ref: "#/components/responses/IdentifierPage" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    post:
      operationId: createTable
      summary: Create a table, or stage its creation
      description: |
        Field ids are assigned afresh. A staged table stays invisible, and reserves its location but not its name,
        until a commit with `assert-create` follows.
      parameters:
        - { $ref: "#/components/parameters/AccessDelegation" }
        - { $ref: "#/components/parameters/IdempotencyKey" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/CreateTableRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/Table" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /v1/{prefix}/namespaces/{namespace}/register:
    parameters:
      - { $ref: "#/components/parameters/Prefix" }
      - { $ref: "#/components/parameters/Namespace" }
    post:
      operationId: registerTable
      summary: Give a name to an existing table metadata file
      parameters:
        - { $ref: "#/components/parameters/AccessDelegation" }
        - { $ref: "#/components/parameters/IdempotencyKey" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/RegisterTableRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/Table" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /v1/{prefix}/namespaces/{namespace}/tables/{table}:
    parameters:
      - { $ref: "#/components/parameters/Prefix" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/Table" }
    get:
      operationId: loadTable
      summary: Get a table's current metadata
      description: Compressed with gzip when `Accept-Encoding` allows it.
      parameters:
        - { $ref: "#/components/parameters/AccessDelegation" }
        - { $ref: "#/components/parameters/Snapshots" }
        - { $ref: "#/components/parameters/IfNoneMatch" }
      responses:
        "200": { $ref: "#/components/responses/Table" }
        "304": { $ref: "#/components/responses/Unchanged" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    head:
      operationId: tableExists
      summary: Tell whether a table exists
      responses:
        "204": { $ref: "#/components/responses/Exists" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    post:
      operationId: updateTable
      summary: Commit changes to a table
      description: |
        A failed requirement, or a stale sequence number or row id, gets 409: reload and try again. Losing a race
        to another commit is no conflict by itself; the server applies the request again to the new state.
      parameters:
        - { $ref: "#/components/parameters/IdempotencyKey" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/TableCommit" } } }
      responses:
        "200": { $ref: "#/components/responses/CommittedTable" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    delete:
      operationId: dropTable
      summary: Drop a table, which can be brought back for a while
      parameters:
        - { $ref: "#/components/parameters/PurgeRequested" }
        - { $ref: "#/components/parameters/IdempotencyKey" }
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /v1/{prefix}/namespaces/{namespace}/tables/{table}/unregister:
    parameters:
      - { $ref: "#/components/parameters/Prefix" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/Table" }
    post:
      operationId: unregisterTable
      summary: Forget a table and release its locations
      parameters:
        - { $ref: "#/components/parameters/IdempotencyKey" }
      responses:
        "200":
          description: The table's last state.
          content: { application/json: { schema: { $ref: "#/components/schemas/TableVersion" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /v1/{prefix}/namespaces/{namespace}/tables/{table}/metrics:
    parameters:
      - { $ref: "#/components/parameters/Prefix" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/Table" }
    post:
      operationId: reportMetrics
      summary: Accept a client's report on a scan or a commit
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/MetricsReport" } } }
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /v1/{prefix}/namespaces/{namespace}/tables/{table}/credentials:
    parameters:
      - { $ref: "#/components/parameters/Prefix" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/Table" }
    get:
      operationId: loadCredentials
      summary: Get temporary credentials for a table's files, or a staged table's
      responses:
        "200":
          description: One entry for each store that can vend them.
          content: { application/json: { schema: { $ref: "#/components/schemas/Credentials" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /v1/{prefix}/namespaces/{namespace}/tables/{table}/sign:
    parameters:
      - { $ref: "#/components/parameters/Prefix" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/Table" }
    post:
      operationId: signRequest
      summary: Sign one S3 request for a table's files, or a staged table's
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/SignRequest" } } }
      responses:
        "200":
          description: What to send to S3.
          content: { application/json: { schema: { $ref: "#/components/schemas/SignedRequest" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /v1/{prefix}/tables/rename:
    parameters:
      - { $ref: "#/components/parameters/Prefix" }
    post:
      operationId: renameTable
      summary: Rename a table, or move it to another namespace
      parameters:
        - { $ref: "#/components/parameters/IdempotencyKey" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/RenameRequest" } } }
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /v1/{prefix}/transactions/commit:
    parameters:
      - { $ref: "#/components/parameters/Prefix" }
    post:
      operationId: commitTransaction
      summary: Commit to several tables, all or none
      parameters:
        - { $ref: "#/components/parameters/IdempotencyKey" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Transaction" } } }
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /v1/{prefix}/namespaces/{namespace}/tables/{table}/plan:
    parameters:
      - { $ref: "#/components/parameters/Prefix" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/Table" }
    post:
      operationId: planTableScan
      summary: Plan a scan
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ScanRequest" } } }
      responses:
        "200":
          description: The first page.
          content: { application/json: { schema: { $ref: "#/components/schemas/Plan" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /v1/{prefix}/namespaces/{namespace}/tables/{table}/plan/{plan-id}:
    parameters:
      - { $ref: "#/components/parameters/Prefix" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/Table" }
      - { $ref: "#/components/parameters/PlanId" }
    get:
      operationId: fetchPlanningResult
      summary: Get a plan's first page again
      responses:
        "200":
          description: The first page, or only the status `cancelled`.
          content: { application/json: { schema: { $ref: "#/components/schemas/Plan" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    delete:
      operationId: cancelPlanning
      summary: Give up a plan
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /v1/{prefix}/namespaces/{namespace}/tables/{table}/tasks:
    parameters:
      - { $ref: "#/components/parameters/Prefix" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/Table" }
    post:
      operationId: fetchScanTasks
      summary: Get a further page of a plan
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/PlanTask" } } }
      responses:
        "200":
          description: The page.
          content: { application/json: { schema: { $ref: "#/components/schemas/PlanPage" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /v1/{prefix}/namespaces/{namespace}/views:
    parameters:
      - { $ref: "#/components/parameters/Prefix" }
      - { $ref: "#/components/parameters/Namespace" }
    get:
      operationId: listViews
      summary: List a namespace's views
      parameters:
        - { $ref: "#/components/parameters/PageToken" }
        - { $ref: "#/components/parameters/PageSize" }
      responses:
        "200": { $ref: "#/components/responses/IdentifierPage" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    post:
      operationId: createView
      summary: Create a view
      description: Tables and views share one set of names.
      parameters:
        - { $ref: "#/components/parameters/IdempotencyKey" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/CreateViewRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/View" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /v1/{prefix}/namespaces/{namespace}/register-view:
    parameters:
      - { $ref: "#/components/parameters/Prefix" }
      - { $ref: "#/components/parameters/Namespace" }
    post:
      operationId: registerView
      summary: Give a name to an existing view metadata file
      parameters:
        - { $ref: "#/components/parameters/IdempotencyKey" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/RegisterViewRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/View" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /v1/{prefix}/namespaces/{namespace}/views/{view}:
    parameters:
      - { $ref: "#/components/parameters/Prefix" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/View" }
    get:
      operationId: loadView
      summary: Get a view's current metadata
      description: Compressed with gzip when `Accept-Encoding` allows it.
      parameters:
        - { $ref: "#/components/parameters/IfNoneMatch" }
      responses:
        "200": { $ref: "#/components/responses/View" }
        "304": { $ref: "#/components/responses/Unchanged" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    head:
      operationId: viewExists
      summary: Tell whether a view exists
      responses:
        "204": { $ref: "#/components/responses/Exists" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    post:
      operationId: replaceView
      summary: Commit changes to a view
      parameters:
        - { $ref: "#/components/parameters/IdempotencyKey" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ViewCommit" } } }
      responses:
        "200": { $ref: "#/components/responses/View" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    delete:
      operationId: dropView
      summary: Drop a view, leaving its files
      parameters:
        - { $ref: "#/components/parameters/IdempotencyKey" }
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /v1/{prefix}/views/rename:
    parameters:
      - { $ref: "#/components/parameters/Prefix" }
    post:
      operationId: renameView
      summary: Rename a view, or move it to another namespace
      parameters:
        - { $ref: "#/components/parameters/IdempotencyKey" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/RenameRequest" } } }
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /v1/{prefix}/namespaces/{namespace}/functions:
    parameters:
      - { $ref: "#/components/parameters/Prefix" }
      - { $ref: "#/components/parameters/Namespace" }
    get:
      operationId: listFunctions
      summary: List a namespace's functions
      parameters:
        - { $ref: "#/components/parameters/PageToken" }
        - { $ref: "#/components/parameters/PageSize" }
      responses:
        "200":
          description: Each function as the levels of its namespace followed by its name.
          content: { application/json: { schema: { $ref: "#/components/schemas/FunctionPage" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /v1/{prefix}/namespaces/{namespace}/functions/{function}:
    parameters:
      - { $ref: "#/components/parameters/Prefix" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/Function" }
    get:
      operationId: loadFunction
      summary: Get a function with all of its overloads
      responses:
        "200": { $ref: "#/components/responses/Function" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses:
    get:
      operationId: listWarehouses
      summary: List the warehouses
      responses:
        "200":
          description: Those that the caller may see, by name.
          content: { application/json: { schema: { $ref: "#/components/schemas/WarehouseList" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    post:
      operationId: createWarehouse
      summary: Create a warehouse, if a file can be written, read, listed and removed at its location
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/WarehouseChange", required: [name, location] }
      responses:
        "201": { $ref: "#/components/responses/Warehouse" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
    get:
      operationId: showWarehouse
      summary: Show a warehouse
      responses:
        "200": { $ref: "#/components/responses/Warehouse" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    patch:
      operationId: updateWarehouse
      summary: Change a warehouse, and encrypt its secrets with the newest key
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/WarehouseChange" } } }
      responses:
        "200": { $ref: "#/components/responses/Warehouse" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    delete:
      operationId: deleteWarehouse
      summary: Delete a warehouse that has no namespaces, and none of its files
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/functions/{function}:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/Function" }
    put:
      operationId: putFunction
      summary: Create or replace a function
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/FunctionMetadata" } } }
      responses:
        "200": { $ref: "#/components/responses/Function" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    delete:
      operationId: deleteFunction
      summary: Delete a function
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/dropped:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
    get:
      operationId: listDropped
      summary: List the dropped tables and views that are still kept
      parameters:
        - { $ref: "#/components/parameters/InNamespace" }
        - { $ref: "#/components/parameters/WithName" }
        - { $ref: "#/components/parameters/PageToken" }
        - { $ref: "#/components/parameters/PageSize" }
      responses:
        "200":
          description: Those on which the caller holds a privilege, newest first. A page may be short or empty even though more follow.
          content: { application/json: { schema: { $ref: "#/components/schemas/DroppedPage" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/dropped/{dropped-id}/undrop:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
      - { $ref: "#/components/parameters/DroppedId" }
    post:
      operationId: undrop
      summary: Bring a dropped table or view back, with its grants
      description: The caller also needs `create` on the namespace that it goes to.
      parameters:
        - { $ref: "#/components/parameters/IdempotencyKey" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/UndropRequest" } } }
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/dropped/{dropped-id}/purge:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
      - { $ref: "#/components/parameters/DroppedId" }
    post:
      operationId: purge
      summary: End a dropped table's or view's grace, and delete its files
      parameters:
        - { $ref: "#/components/parameters/IdempotencyKey" }
      responses:
        "202": { $ref: "#/components/responses/Queued" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/policy:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
    get:
      operationId: showPolicy
      summary: Get the settings that hold for an object
      parameters:
        - { $ref: "#/components/parameters/ObjectKind" }
        - { $ref: "#/components/parameters/InNamespace" }
        - { $ref: "#/components/parameters/WithName" }
      responses:
        "200":
          description: Each setting, and where it is set.
          content: { application/json: { schema: { $ref: "#/components/schemas/Policy" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    patch:
      operationId: setPolicy
      summary: Protect an object from drops, or schedule its upkeep
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/PolicyChange" } } }
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/expire:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/Table" }
    post:
      operationId: expireSnapshots
      summary: Remove old snapshots, and the files that only they need
      parameters:
        - { $ref: "#/components/parameters/IdempotencyKey" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ExpiryRequest" } } }
      responses:
        "202": { $ref: "#/components/responses/Queued" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/clean:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/Table" }
    post:
      operationId: removeOrphans
      summary: Delete old files in a table's locations that nothing names
      parameters:
        - { $ref: "#/components/parameters/IdempotencyKey" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/UpkeepRequest" } } }
      responses:
        "202": { $ref: "#/components/responses/Queued" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/compact:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/Table" }
    post:
      operationId: compactTable
      summary: Pack small files, apply deletes, and merge manifests
      parameters:
        - { $ref: "#/components/parameters/IdempotencyKey" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/CompactionRequest" } } }
      responses:
        "202": { $ref: "#/components/responses/Queued" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/health:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/Table" }
    get:
      operationId: showTableHealth
      summary: Get what a table's manifests show, and what upkeep would gain
      responses:
        "200":
          description: Of the branch main as it is now.
          content: { application/json: { schema: { $ref: "#/components/schemas/TableHealth" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/health:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
      - { $ref: "#/components/parameters/Namespace" }
    get:
      operationId: listNamespaceHealth
      summary: List the tables in and below a namespace, worst first
      parameters:
        - { $ref: "#/components/parameters/HealthLimit" }
      responses:
        "200":
          description: Ask again while `unmeasured` falls.
          content: { application/json: { schema: { $ref: "#/components/schemas/HealthList" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/health:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
    get:
      operationId: listCatalogHealth
      summary: List the tables of a warehouse, worst first
      parameters:
        - { $ref: "#/components/parameters/HealthLimit" }
      responses:
        "200":
          description: Ask again while `unmeasured` falls.
          content: { application/json: { schema: { $ref: "#/components/schemas/HealthList" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/load:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/Table" }
    post:
      operationId: loadFiles
      summary: Load CSV, JSON or Parquet files into a table, as one snapshot
      parameters:
        - { $ref: "#/components/parameters/IdempotencyKey" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/LoadRequest" } } }
      responses:
        "202": { $ref: "#/components/responses/Queued" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/infer-schema:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
      - { $ref: "#/components/parameters/Namespace" }
    post:
      operationId: inferSchema
      summary: Work out the schema of a table that would take some files
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/InferRequest" } } }
      responses:
        "200":
          description: What to create the table with. Nothing was changed.
          content: { application/json: { schema: { $ref: "#/components/schemas/InferredSchema" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    put:
      operationId: inferSentSchema
      summary: The same for a file that is sent along
      parameters:
        - name: request
          in: query
          description: An InferRequest as JSON. Its `source` is optional, and only names the file and its folders.
          schema: { type: string }
      requestBody:
        required: true
        description: The file as it is, up to `--scratch-size`.
        content: { application/octet-stream: { schema: { type: string, format: binary } } }
      responses:
        "200":
          description: What to create the table with. Nothing was kept.
          content: { application/json: { schema: { $ref: "#/components/schemas/InferredSchema" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/uploads:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/Table" }
    put:
      operationId: uploadFile
      summary: Send a file, for one load into this table
      requestBody:
        required: true
        description: The file as it is, up to `--scratch-size`.
        content: { application/octet-stream: { schema: { type: string, format: binary } } }
      responses:
        "201":
          description: The file waits in the table's folder.
          content: { application/json: { schema: { $ref: "#/components/schemas/Upload" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/load-schedules:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/Table" }
    post:
      operationId: scheduleLoad
      summary: Store a load that repeats, and takes each new file once
      parameters:
        - { $ref: "#/components/parameters/IdempotencyKey" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/LoadScheduleRequest" } } }
      responses:
        "201":
          description: Its first load is due at once.
          content: { application/json: { schema: { $ref: "#/components/schemas/LoadScheduleOrder" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    get:
      operationId: listLoadSchedules
      summary: List a table's schedules of loads
      responses:
        "200":
          description: Oldest first.
          content: { application/json: { schema: { $ref: "#/components/schemas/LoadSchedules" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/load-schedules/{schedule-id}:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/Table" }
      - { name: schedule-id, in: path, required: true, schema: { type: string, format: uuid } }
    put:
      operationId: replaceLoadSchedule
      summary: Change a schedule, as its owner or an administrator. It keeps its record of files
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/LoadScheduleRequest" } } }
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    delete:
      operationId: removeLoadSchedule
      summary: Remove a schedule, as its owner or as a manager of the table
      parameters:
        - { $ref: "#/components/parameters/IdempotencyKey" }
      responses:
        "204": { description: What it has loaded stays. }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/masks:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/Table" }
    get:
      operationId: listMasks
      summary: List a table's masks, and its masked copies
      responses:
        "200":
          description: In the order in which they were set.
          content: { application/json: { schema: { $ref: "#/components/schemas/Masks" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    post:
      operationId: setMask
      summary: Mask a column, in place of any mask that it has
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/MaskRequest" } } }
      responses:
        "200":
          description: It holds from the next request. Jobs are building the copies that it calls for.
          content: { application/json: { schema: { $ref: "#/components/schemas/RuleEffects" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    delete:
      operationId: removeMask
      summary: Remove a mask
      parameters:
        - { name: column, in: query, required: true, description: Dropped columns of that name lose theirs too., schema: { type: string } }
        - { $ref: "#/components/parameters/IdempotencyKey" }
      responses:
        "204": { description: It no longer holds. }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/filters:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/Table" }
    get:
      operationId: listFilters
      summary: List a table's filters, and its masked copies
      responses:
        "200":
          description: In the order in which they were set.
          content: { application/json: { schema: { $ref: "#/components/schemas/Filters" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    post:
      operationId: setFilter
      summary: Give principals or roles a filter, in place of any that they have
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/FilterRequest" } } }
      responses:
        "200":
          description: It holds from the next request. Jobs are building the copies that it calls for.
          content: { application/json: { schema: { $ref: "#/components/schemas/RuleEffects" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    delete:
      operationId: removeFilter
      summary: Remove a filter
      parameters:
        - { name: for, in: query, required: true, description: A principal or role., schema: { type: string } }
        - { $ref: "#/components/parameters/IdempotencyKey" }
      responses:
        "204": { description: It no longer holds. }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/preview:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/Table" }
    get:
      operationId: previewRows
      summary: Get the first rows of a snapshot, with all deletes applied
      parameters:
        - { name: limit, in: query, schema: { type: integer, minimum: 0, maximum: 10000, default: 20 } }
        - name: snapshot-id
          in: query
          description: The current snapshot by default. Give at most one of this and the next two.
          schema: { type: integer, format: int64 }
        - { name: branch, in: query, description: A branch or a tag., schema: { type: string } }
        - name: as-of
          in: query
          description: ISO 8601, in UTC unless it has an offset; or milliseconds since 1970.
          schema: { type: string }
        - name: as
          in: query
          description: A principal or role, whose masks and filters are then applied. This needs `manage`.
          schema: { type: string }
      responses:
        "200":
          description: The rows, in the order of the table's files.
          content: { application/json: { schema: { $ref: "#/components/schemas/Preview" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/publish:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/Table" }
    post:
      operationId: publishBranch
      summary: Bring a branch's changes to main
      description: >-
        It fast-forwards main or, if main has moved, repeats the branch's appends on top of it. Anything else
        gets 409 with the reason, and a branch that does not exist gets 404.
      parameters:
        - { $ref: "#/components/parameters/IdempotencyKey" }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/PublishRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/CommittedTable" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/row-count:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
      - { $ref: "#/components/parameters/Namespace" }
      - { $ref: "#/components/parameters/Table" }
    get:
      operationId: countRows
      summary: Count the rows of a snapshot from its manifests
      parameters:
        - name: snapshot-id
          in: query
          description: The current snapshot by default.
          schema: { type: integer, format: int64 }
      responses:
        "200":
          description: The rows that deletes leave.
          content: { application/json: { schema: { $ref: "#/components/schemas/RowCount" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/jobs:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
    get:
      operationId: listJobs
      summary: List jobs
      parameters:
        - { name: state, in: query, schema: { $ref: "#/components/schemas/JobState" } }
        - { $ref: "#/components/parameters/InNamespace" }
        - { $ref: "#/components/parameters/WithName" }
        - { $ref: "#/components/parameters/RelationId" }
        - { $ref: "#/components/parameters/PageToken" }
        - { $ref: "#/components/parameters/PageSize" }
      responses:
        "200":
          description: Those of the tables that the caller manages, and the loads of those that it writes; newest first. A page may be short or empty even though more follow.
          content: { application/json: { schema: { $ref: "#/components/schemas/JobPage" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/jobs/{job-id}:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
      - { $ref: "#/components/parameters/JobId" }
    get:
      operationId: showJob
      summary: Get a job's state and progress
      responses:
        "200":
          description: The job.
          content: { application/json: { schema: { $ref: "#/components/schemas/Job" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/jobs/{job-id}/paths:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
      - { $ref: "#/components/parameters/JobId" }
    get:
      operationId: listJobPaths
      summary: List the files that a dry run would have deleted or rewritten
      parameters:
        - { $ref: "#/components/parameters/PageToken" }
        - { $ref: "#/components/parameters/PageSize" }
      responses:
        "200":
          description: At most 10,000. Any job but a dry run that is done gets 409.
          content: { application/json: { schema: { $ref: "#/components/schemas/PathPage" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/jobs/{job-id}/cancel:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
      - { $ref: "#/components/parameters/JobId" }
    post:
      operationId: cancelJob
      summary: Stop a job, as whoever asked for it or as a manager of its table
      responses:
        "204": { description: "It commits nothing from now on. A purge, and a job that is done or has failed, get 409." }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/jobs/resume:
    post:
      operationId: resumeJobs
      summary: Let jobs run again after the database was restored or copied
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/grants:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
    get:
      operationId: listGrants
      summary: List the grants on one object, without those that it inherits
      parameters:
        - { $ref: "#/components/parameters/ObjectKind" }
        - { $ref: "#/components/parameters/InNamespace" }
        - { $ref: "#/components/parameters/WithName" }
        - { name: dropped, in: query, schema: { $ref: "#/components/schemas/MeansDropped" } }
      responses:
        "200":
          description: The grants, by grantee.
          content: { application/json: { schema: { $ref: "#/components/schemas/GrantList" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    post:
      operationId: grant
      summary: Give a principal or role a privilege
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/GrantChange" } } }
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/grants/revoke:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
    post:
      operationId: revoke
      summary: Take a grant back, or get 404 if there is no such grant
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/GrantChange" } } }
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/principals:
    get:
      operationId: listPrincipals
      summary: List the principals
      responses:
        "200":
          description: All of them, by name.
          content: { application/json: { schema: { $ref: "#/components/schemas/PrincipalList" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    post:
      operationId: createPrincipal
      summary: Create a principal
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewPrincipal" } } }
      responses:
        "201":
          description: Its credentials, which are shown this once.
          content: { application/json: { schema: { $ref: "#/components/schemas/ClientSecret" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/principals/{principal}:
    parameters:
      - { $ref: "#/components/parameters/Principal" }
    delete:
      operationId: deletePrincipal
      summary: Delete a principal, with its grants and tokens
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/principals/{principal}/rotate:
    parameters:
      - { $ref: "#/components/parameters/Principal" }
    post:
      operationId: rotateSecret
      summary: Give a principal a new secret, which ends its tokens
      responses:
        "200":
          description: Its credentials, which are shown this once.
          content: { application/json: { schema: { $ref: "#/components/schemas/ClientSecret" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/principals/{principal}/secret:
    parameters:
      - { $ref: "#/components/parameters/Principal" }
    put:
      operationId: setSecret
      summary: Give a principal a chosen secret, which ends its tokens unless it has that one already
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/SecretChange" } } }
      responses:
        "200":
          description: Whether it had another.
          content: { application/json: { schema: { $ref: "#/components/schemas/SecretOutcome" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/roles:
    get:
      operationId: listRoles
      summary: List the roles
      responses:
        "200":
          description: All of them, by name.
          content: { application/json: { schema: { $ref: "#/components/schemas/RoleList" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    post:
      operationId: createRole
      summary: Create a role
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewRole" } } }
      responses:
        "201":
          description: The role.
          content: { application/json: { schema: { $ref: "#/components/schemas/NewRole" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/roles/{role}:
    parameters:
      - { $ref: "#/components/parameters/Role" }
    delete:
      operationId: deleteRole
      summary: Delete a role, with its grants
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/roles/{role}/members/{principal}:
    parameters:
      - { $ref: "#/components/parameters/Role" }
      - { $ref: "#/components/parameters/Principal" }
    put:
      operationId: assignRole
      summary: Give a principal a role
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    delete:
      operationId: unassignRole
      summary: Take a role from a principal
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/role-changes:
    post:
      operationId: changeRoles
      summary: Give and take several roles in one transaction
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/RoleChanges" } } }
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/group-mappings:
    get:
      operationId: listGroupMappings
      summary: List which groups of OIDC providers give which roles
      responses:
        "200":
          description: All of them.
          content: { application/json: { schema: { $ref: "#/components/schemas/GroupMappings" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    post:
      operationId: mapGroup
      summary: Give a role to the members of a group
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/GroupMapping" } } }
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    delete:
      operationId: unmapGroup
      summary: Take it from them
      parameters:
        - { name: issuer, in: query, description: "It may be left out if there is only one.", schema: { type: string } }
        - { name: group, in: query, required: true, schema: { type: string } }
        - { name: role, in: query, required: true, schema: { type: string } }
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/webhooks:
    get:
      operationId: listWebhooks
      summary: List the webhooks
      responses:
        "200":
          description: All of them, by name.
          content: { application/json: { schema: { $ref: "#/components/schemas/Webhooks" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    post:
      operationId: createWebhook
      summary: Have changes posted to a URL, from now on
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewWebhook" } } }
      responses:
        "201":
          description: The webhook. A secret that the catalog made is shown only here.
          content: { application/json: { schema: { $ref: "#/components/schemas/Webhook" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/webhooks/{webhook}:
    parameters:
      - { $ref: "#/components/parameters/Webhook" }
    get:
      operationId: showWebhook
      summary: Show a webhook, and how it fares
      responses:
        "200":
          description: The webhook.
          content: { application/json: { schema: { $ref: "#/components/schemas/Webhook" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    patch:
      operationId: updateWebhook
      summary: Change a webhook, which keeps its place in the feed
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/WebhookChange" } } }
      responses:
        "200":
          description: The webhook as it is now.
          content: { application/json: { schema: { $ref: "#/components/schemas/Webhook" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }
    delete:
      operationId: deleteWebhook
      summary: Delete a webhook
      responses:
        "204": { $ref: "#/components/responses/Done" }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/webhooks/{webhook}/test:
    parameters:
      - { $ref: "#/components/parameters/Webhook" }
    post:
      operationId: testWebhook
      summary: Send a webhook a test event, and wait for the answer
      responses:
        "200":
          description: What became of it. A success ends the pause after a failure.
          content: { application/json: { schema: { $ref: "#/components/schemas/WebhookTest" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/issuers:
    get:
      operationId: listIssuers
      summary: List the OIDC providers that people can sign in with
      security: []
      responses:
        "200":
          description: Those that have a client id.
          content: { application/json: { schema: { $ref: "#/components/schemas/Issuers" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/whoami:
    get:
      operationId: describeCaller
      summary: Tell whom the catalog takes the caller for
      responses:
        "200":
          description: The caller.
          content: { application/json: { schema: { $ref: "#/components/schemas/Caller" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/access:
    get:
      operationId: listAccessOf
      summary: List all that a principal or role can reach, as an administrator or as that principal
      parameters:
        - { name: to, in: query, required: true, schema: { type: string } }
      responses:
        "200":
          description: Each grant that holds for it, and the tables on which it is restricted.
          content: { application/json: { schema: { $ref: "#/components/schemas/AccessReport" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/access:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
    get:
      operationId: listAccessOn
      summary: List everyone who can reach an object, and by which way
      parameters:
        - { $ref: "#/components/parameters/ObjectKind" }
        - { $ref: "#/components/parameters/InNamespace" }
        - { $ref: "#/components/parameters/WithName" }
        - { name: to, in: query, description: "Only this principal, or this role and its members.", schema: { type: string } }
        - { name: privilege, in: query, description: "Only what includes it.", schema: { $ref: "#/components/schemas/Privilege" } }
      responses:
        "200":
          description: Each grant on the object or above it, once for everyone whom it holds for.
          content: { application/json: { schema: { $ref: "#/components/schemas/AccessReport" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/inventory:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
    get:
      operationId: takeInventory
      summary: List all that is set up in a warehouse
      responses:
        "200":
          description: Every namespace, and whatever else has something set on it.
          content: { application/json: { schema: { $ref: "#/components/schemas/Inventory" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/warehouses/{warehouse}/check:
    parameters:
      - { $ref: "#/components/parameters/Warehouse" }
    post:
      operationId: checkWarehouse
      summary: Try a request to create or change a warehouse, and store nothing
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/WarehouseChange" } } }
      responses:
        "200":
          description: It would succeed.
          content: { application/json: { schema: { $ref: "#/components/schemas/WarehouseCheck" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/search:
    get:
      operationId: search
      summary: Find tables and views by their names and their columns'
      parameters:
        - { name: q, in: query, required: true, description: "Up to 16 words, each of which must occur.", schema: { type: string, minLength: 1, maxLength: 1024 } }
        - { name: warehouse, in: query, schema: { type: string } }
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 1000, default: 50 } }
      responses:
        "200":
          description: Those that the caller's grants show, the best first.
          content: { application/json: { schema: { $ref: "#/components/schemas/Matches" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/reads:
    get:
      operationId: listReads
      summary: List how often each principal has read each table or view, newest hour first
      parameters:
        - { name: principal, in: query, schema: { type: string } }
        - { name: warehouse, in: query, schema: { type: string } }
        - { $ref: "#/components/parameters/InNamespace" }
        - { $ref: "#/components/parameters/WithName" }
        - { $ref: "#/components/parameters/RelationId" }
        - { $ref: "#/components/parameters/PageToken" }
        - { $ref: "#/components/parameters/PageSize" }
      responses:
        "200":
          description: Those of what the caller manages. A page may be short or empty even though more follow.
          content: { application/json: { schema: { $ref: "#/components/schemas/ReadPage" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/history:
    get:
      operationId: listHistory
      summary: List who changed what, newest first
      parameters:
        - { name: principal, in: query, schema: { type: string } }
        - { name: warehouse, in: query, schema: { type: string } }
        - { $ref: "#/components/parameters/InNamespace" }
        - { $ref: "#/components/parameters/WithName" }
        - { $ref: "#/components/parameters/RelationId" }
        - { name: pageToken, in: query, description: The last `next-page-token`., schema: { type: string } }
        - { name: pageSize, in: query, description: At most 10000 come., schema: { type: integer, minimum: 1, default: 1000 } }
      responses:
        "200":
          description: One page of what the caller's grants show. It may be short or empty even though more follow.
          content: { application/json: { schema: { $ref: "#/components/schemas/HistoryPage" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

  /management/v1/events:
    get:
      operationId: listEvents
      summary: Read the same changes oldest first, as CloudEvents, and wait for more
      parameters:
        - { name: cursor, in: query, description: "The last `next-cursor`, or an event's `cursor`.", schema: { type: string } }
        - name: last
          in: query
          description: Without a cursor, begin that many changes before the newest, and not at the oldest.
          schema: { type: integer, minimum: 0 }
        - { name: wait, in: query, description: Seconds to wait while there is none., schema: { type: integer, minimum: 0, maximum: 60, default: 0 } }
        - { name: principal, in: query, schema: { type: string } }
        - { name: warehouse, in: query, schema: { type: string } }
        - { $ref: "#/components/parameters/InNamespace" }
        - { $ref: "#/components/parameters/WithName" }
        - { $ref: "#/components/parameters/RelationId" }
        - { name: pageSize, in: query, description: At most 5000 come., schema: { type: integer, minimum: 1, default: 1000 } }
      responses:
        "200":
          description: Those that the caller's grants show.
          content: { application/json: { schema: { $ref: "#/components/schemas/EventPage" } } }
        "410": { $ref: "#/components/responses/Refused", description: The history no longer continues from the cursor. }
        "4XX": { $ref: "#/components/responses/Refused" }
        "5XX": { $ref: "#/components/responses/Failed" }

components:
  securitySchemes:
    Token: { type: http, scheme: bearer, description: From `/v1/oauth/tokens` or an OIDC provider. Open modes ignore it. }

  parameters:
    Prefix:
      name: prefix
      in: path
      required: true
      description: The warehouse's name, as `/v1/config` gives it.
      schema: { type: string }
    Warehouse: { name: warehouse, in: path, required: true, schema: { type: string } }
    Namespace:
      name: namespace
      in: path
      required: true
      description: The levels, joined by `%1F`. A raw `+` is a space only from Iceberg's Java client.
      schema: { type: string }
    Table: { name: table, in: path, required: true, schema: { $ref: "#/components/schemas/Name" } }
    View: { name: view, in: path, required: true, schema: { $ref: "#/components/schemas/Name" } }
    Function: { name: function, in: path, required: true, schema: { $ref: "#/components/schemas/Name" } }
    Principal: { name: principal, in: path, required: true, schema: { type: string } }
    Webhook: { name: webhook, in: path, required: true, schema: { type: string } }
    Role: { name: role, in: path, required: true, schema: { type: string } }
    Parent:
      name: parent
      in: query
      description: The levels of the namespace to look in, joined by `%1F`. Empty or absent for the top.
      schema: { type: string }
    PageToken:
      name: pageToken
      in: query
      description: Empty for the first page, then the last `next-page-token`. Without it, the list comes whole.
      allowEmptyValue: true
      schema: { type: string }
    PageSize:
      name: pageSize
      in: query
      description: Counts only together with `pageToken`.
      schema: { type: integer, minimum: 1, default: 1000 }
    HealthLimit: { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 10000, default: 50 } }
    Snapshots:
      name: snapshots
      in: query
      description: With `refs`, only the snapshots that a branch or tag points at.
      schema: { enum: [all, refs], default: all }
    PlanId: { name: plan-id, in: path, required: true, schema: { type: string } }
    JobId: { name: job-id, in: path, required: true, schema: { type: string } }
    DroppedId: { name: dropped-id, in: path, required: true, schema: { type: string } }
    ObjectKind: { name: "on", in: query, schema: { $ref: "#/components/schemas/ObjectKind", default: warehouse } }
    InNamespace: { name: namespace, in: query, description: "The levels, joined by `%1F`.", schema: { type: string } }
    WithName: { name: name, in: query, description: Of the table or view., schema: { type: string } }
    RelationId: { name: relation-id, in: query, description: In place of a table's or view's namespace and name., schema: { type: string, format: uuid } }
    PurgeRequested:
      name: purgeRequested
      in: query
      description: Delete its files when its grace is over. Taken in any letter case.
      schema: { type: boolean, default: false }
    IfNoneMatch:
      name: If-None-Match
      in: header
      description: The `ETag` of an earlier reply.
      schema: { type: string }
    AccessDelegation:
      name: X-Iceberg-Access-Delegation
      in: header
      description: "`vended-credentials`, `remote-signing` or both. It counts where the warehouse leaves the choice open."
      schema: { type: string }
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: |
        Makes the request safe to send again: for `idempotency-key-lifetime`, every daemon repeats the first
        outcome, unless that was a 5xx. The same key on a different request gets 400.
      schema: { type: string, format: uuid }

  headers:
    ETag:
      description: A weak tag of this state of the metadata, for `If-None-Match`. A staged table has none.
      schema: { type: string }

  responses:
    Queued:
      description: A job will do it.
      content: { application/json: { schema: { $ref: "#/components/schemas/JobOrder" } } }
    Done: { description: Done and durable. }
    Exists: { description: It exists. }
    Unchanged: { description: The metadata still has the given `ETag`. }
    Healthy:
      description: All is well.
      content: { application/json: { schema: { $ref: "#/components/schemas/Health" } } }
    Namespace:
      description: The namespace. Its properties always hold a `location`.
      content: { application/json: { schema: { $ref: "#/components/schemas/NamespaceDetails" } } }
    IdentifierPage:
      description: The identifiers, in the byte order of their names.
      content: { application/json: { schema: { $ref: "#/components/schemas/IdentifierPage" } } }
    Table:
      description: The table.
      headers: { ETag: { $ref: "#/components/headers/ETag" } }
      content: { application/json: { schema: { $ref: "#/components/schemas/LoadedTable" } } }
    CommittedTable:
      description: The table after the commit. If nothing changed, `metadata-location` is the same as before.
      headers: { ETag: { $ref: "#/components/headers/ETag" } }
      content: { application/json: { schema: { $ref: "#/components/schemas/TableVersion" } } }
    View:
      description: The view.
      headers: { ETag: { $ref: "#/components/headers/ETag" } }
      content: { application/json: { schema: { $ref: "#/components/schemas/LoadedView" } } }
    Function:
      description: The function.
      content: { application/json: { schema: { $ref: "#/components/schemas/LoadedFunction" } } }
    Warehouse:
      description: The warehouse.
      content: { application/json: { schema: { $ref: "#/components/schemas/Warehouse" } } }
    LoginRefused:
      description: An error as OAuth 2 spells it.
      content: { application/json: { schema: { $ref: "#/components/schemas/OAuthError" } } }
    Refused:
      description: |
        Nothing was changed.

        | Status | Cause |
        |---|---|
        | 400 | The request can never succeed. The message names the member and the cause. |
        | 403 | The daemon is open to its own machine only, and the request came from elsewhere. |
        | 404 | The warehouse, namespace, table, view, function or metadata file is missing; `type` says which. |
        | 409 | The name is taken, the namespace or warehouse is not empty, or the commit conflicts with another. |
        | 413 | The request exceeds `--max-body-size`, `--max-metadata-size` or `--memory-budget`. |
        | 422 | The request contradicts itself. |
      content: { application/json: { schema: { $ref: "#/components/schemas/IcebergErrorResponse" } } }
    Failed:
      description: |
        | Status | Cause |
        |---|---|
        | 500 | With the type `CommitStateUnknownException`, the change may or may not have been applied. |
        | 503 | The database is unreachable or the daemon is busy. Nothing was changed; send it again. |
      headers:
        Retry-After:
          description: With 503, the seconds to wait.
          schema: { type: integer }
      content: { application/json: { schema: { $ref: "#/components/schemas/IcebergErrorResponse" } } }

  schemas:
    # Common parts

    IcebergErrorResponse:
      type: object
      required: [error]
      additionalProperties: false
      properties:
        error:
          type: object
          required: [message, type, code]
          additionalProperties: false
          properties:
            message: { type: string, minLength: 1 }
            type: { type: string, pattern: "^[A-Z][A-Za-z]+$" }
            code: { type: integer, minimum: 400, maximum: 599, description: The reply's status. }
    Health:
      type: object
      required: [status]
      properties:
        status: { const: ok }
    Config:
      type: object
      required: [defaults, overrides, endpoints, idempotency-key-lifetime]
      additionalProperties: false
      properties:
        defaults: { $ref: "#/components/schemas/Properties" }
        overrides: { $ref: "#/components/schemas/Properties", required: [prefix] }
        endpoints:
          type: array
          uniqueItems: true
          items: { type: string, pattern: "^(GET|HEAD|POST|DELETE) /v1/\\{prefix\\}/" }
        idempotency-key-lifetime: { type: string, format: duration }
    Name:
      type: string
      description: Case-sensitive UTF-8 of at most 1024 bytes, without control characters, and not `.` or `..`.
      minLength: 1
      maxLength: 1024
    Namespace:
      type: array
      description: The levels, outermost first; at most 1024 bytes in all.
      minItems: 1
      maxItems: 32
      items: { $ref: "#/components/schemas/Name" }
    Identifier:
      type: object
      required: [namespace, name]
      properties:
        namespace: { $ref: "#/components/schemas/Namespace" }
        name: { $ref: "#/components/schemas/Name" }
    Properties: { type: object, additionalProperties: { type: string } }
    OptionalProperties: { type: [object, "null"], additionalProperties: { type: string } }
    Strings: { type: array, items: { type: string } }
    Integers: { type: array, items: { type: integer } }
    Long: { type: integer, format: int64 }
    OptionalLong: { type: [integer, "null"], format: int64 }
    NextPageToken:
      type: [string, "null"]
      description: Null or absent on the last page.
      minLength: 1
    IdentifierPage:
      type: object
      required: [identifiers]
      additionalProperties: false
      properties:
        identifiers: { type: array, items: { $ref: "#/components/schemas/Identifier" } }
        next-page-token: { $ref: "#/components/schemas/NextPageToken" }
    RenameRequest:
      type: object
      required: [source, destination]
      properties:
        source: { $ref: "#/components/schemas/Identifier" }
        destination: { $ref: "#/components/schemas/Identifier" }

    # Namespaces

    CreateNamespaceRequest:
      type: object
      required: [namespace]
      properties:
        namespace: { $ref: "#/components/schemas/Namespace" }
        properties: { $ref: "#/components/schemas/OptionalProperties" }
    NamespaceDetails:
      type: object
      required: [namespace, properties]
      additionalProperties: false
      properties:
        namespace: { $ref: "#/components/schemas/Namespace" }
        properties: { $ref: "#/components/schemas/Properties", required: [location] }
    NamespacePage:
      type: object
      required: [namespaces]
      additionalProperties: false
      properties:
        namespaces: { type: array, items: { $ref: "#/components/schemas/Namespace" } }
        next-page-token: { $ref: "#/components/schemas/NextPageToken" }
    UpdatePropertiesRequest:
      type: object
      properties:
        updates: { $ref: "#/components/schemas/OptionalProperties" }
        removals: { type: [array, "null"], items: { type: string } }
    PropertyChanges:
      type: object
      required: [updated, removed, missing]
      additionalProperties: false
      properties:
        updated: { $ref: "#/components/schemas/Strings" }
        removed: { $ref: "#/components/schemas/Strings" }
        missing: { $ref: "#/components/schemas/Strings" }

    # Schemas, partitioning and sorting

    Type:
      oneOf:
        - { type: string, description: "A type without parts, such as `long`, `decimal(9, 2)` or `variant`." }
        - { $ref: "#/components/schemas/StructType" }
        - { $ref: "#/components/schemas/ListType" }
        - { $ref: "#/components/schemas/MapType" }
    StructType:
      type: object
      required: [type, fields]
      properties:
        type: { const: struct }
        fields: { type: array, items: { $ref: "#/components/schemas/Field" } }
    Field:
      type: object
      required: [id, name, type, required]
      properties:
        id: { type: integer }
        name: { type: string }
        type: { $ref: "#/components/schemas/Type" }
        required: { type: boolean }
        doc: { type: [string, "null"] }
        initial-default: { description: The value in rows older than the field. Needs format version 3. }
        write-default: { description: The value that a writer fills in. }
    ListType:
      type: object
      required: [type, element-id, element, element-required]
      properties:
        type: { const: list }
        element-id: { type: integer }
        element: { $ref: "#/components/schemas/Type" }
        element-required: { type: boolean }
    MapType:
      type: object
      required: [type, key-id, key, value-id, value, value-required]
      properties:
        type: { const: map }
        key-id: { type: integer }
        key: { $ref: "#/components/schemas/Type" }
        value-id: { type: integer }
        value: { $ref: "#/components/schemas/Type" }
        value-required: { type: boolean }
    Schema:
      $ref: "#/components/schemas/StructType"
      properties:
        schema-id: { type: integer, description: Assigned by the server. }
        identifier-field-ids: { $ref: "#/components/schemas/Integers" }
    PartitionSpec:
      type: object
      required: [fields]
      properties:
        spec-id: { type: integer, description: Assigned by the server. }
        fields:
          type: array
          items:
            type: object
            required: [source-id, name, transform]
            properties:
              field-id: { type: integer }
              source-id: { type: integer }
              name: { type: string }
              transform: { type: string, examples: [identity, month, "bucket[16]"] }
    SortOrder:
      type: object
      required: [order-id, fields]
      properties:
        order-id: { type: integer, description: Assigned by the server; 0 means unsorted. }
        fields:
          type: array
          items:
            type: object
            required: [source-id, transform, direction, null-order]
            properties:
              source-id: { type: integer }
              transform: { type: string }
              direction: { enum: [asc, desc] }
              null-order: { enum: [nulls-first, nulls-last] }

    # Table metadata

    Snapshot:
      type: object
      required: [snapshot-id, timestamp-ms]
      anyOf: [{ required: [manifest-list] }, { required: [manifests] }]
      properties:
        snapshot-id: { $ref: "#/components/schemas/Long" }
        parent-snapshot-id: { $ref: "#/components/schemas/Long" }
        sequence-number: { $ref: "#/components/schemas/Long" }
        timestamp-ms: { $ref: "#/components/schemas/Long" }
        manifest-list: { type: string }
        manifests: { $ref: "#/components/schemas/Strings", description: In old snapshots of format version 1. }
        summary: { $ref: "#/components/schemas/Properties" }
        schema-id: { type: integer }
        first-row-id: { $ref: "#/components/schemas/Long" }
        added-rows: { $ref: "#/components/schemas/Long" }
        key-id: { type: string }
    SnapshotRef:
      type: object
      required: [type, snapshot-id]
      properties:
        type: { enum: [branch, tag] }
        snapshot-id: { $ref: "#/components/schemas/Long" }
        max-ref-age-ms: { $ref: "#/components/schemas/OptionalLong" }
        max-snapshot-age-ms: { $ref: "#/components/schemas/OptionalLong" }
        min-snapshots-to-keep: { type: [integer, "null"] }
    StatisticsFile:
      type: object
      required: [snapshot-id, statistics-path, file-size-in-bytes, file-footer-size-in-bytes, blob-metadata]
      properties:
        snapshot-id: { $ref: "#/components/schemas/Long" }
        statistics-path: { type: string }
        file-size-in-bytes: { $ref: "#/components/schemas/Long" }
        file-footer-size-in-bytes: { $ref: "#/components/schemas/Long" }
        blob-metadata:
          type: array
          items:
            type: object
            required: [type, snapshot-id, sequence-number, fields]
            properties:
              type: { type: string }
              snapshot-id: { $ref: "#/components/schemas/Long" }
              sequence-number: { $ref: "#/components/schemas/Long" }
              fields: { $ref: "#/components/schemas/Integers" }
              properties: { $ref: "#/components/schemas/Properties" }
    PartitionStatisticsFile:
      type: object
      required: [snapshot-id, statistics-path, file-size-in-bytes]
      properties:
        snapshot-id: { $ref: "#/components/schemas/Long" }
        statistics-path: { type: string }
        file-size-in-bytes: { $ref: "#/components/schemas/Long" }
    EncryptionKey:
      type: object
      required: [key-id, encrypted-key-metadata]
      properties:
        key-id: { type: string }
        encrypted-key-metadata: { type: string, contentEncoding: base64 }
        encrypted-by-id: { type: string }
        properties: { $ref: "#/components/schemas/Properties" }
    TableMetadata:
      type: object
      description: A table's metadata file. Members that Growler does not know are kept.
      required: [format-version, location, last-updated-ms, last-column-id]
      properties:
        format-version: { enum: [1, 2, 3] }
        table-uuid: { type: string, format: uuid }
        location: { type: string }
        last-updated-ms: { $ref: "#/components/schemas/Long" }
        last-sequence-number: { $ref: "#/components/schemas/Long" }
        next-row-id: { $ref: "#/components/schemas/Long" }
        last-column-id: { type: integer }
        current-schema-id: { type: integer }
        schemas: { type: array, items: { $ref: "#/components/schemas/Schema" } }
        last-partition-id: { type: integer }
        default-spec-id: { type: integer }
        partition-specs: { type: array, items: { $ref: "#/components/schemas/PartitionSpec" } }
        default-sort-order-id: { type: integer }
        sort-orders: { type: array, items: { $ref: "#/components/schemas/SortOrder" } }
        properties: { $ref: "#/components/schemas/Properties" }
        current-snapshot-id:
          $ref: "#/components/schemas/OptionalLong"
          description: Without one, -1 up to format version 2 and null after.
        refs: { type: object, additionalProperties: { $ref: "#/components/schemas/SnapshotRef" } }
        snapshots: { type: array, items: { $ref: "#/components/schemas/Snapshot" } }
        statistics: { type: array, items: { $ref: "#/components/schemas/StatisticsFile" } }
        partition-statistics: { type: array, items: { $ref: "#/components/schemas/PartitionStatisticsFile" } }
        encryption-keys: { type: array, items: { $ref: "#/components/schemas/EncryptionKey" } }
        snapshot-log:
          type: array
          items:
            type: object
            required: [snapshot-id, timestamp-ms]
            properties:
              snapshot-id: { $ref: "#/components/schemas/Long" }
              timestamp-ms: { $ref: "#/components/schemas/Long" }
        metadata-log:
          type: array
          items:
            type: object
            required: [metadata-file, timestamp-ms]
            properties:
              metadata-file: { type: string }
              timestamp-ms: { $ref: "#/components/schemas/Long" }
      if: { properties: { format-version: { minimum: 2 } } }
      then:
        required:
          - table-uuid
          - last-sequence-number
          - current-schema-id
          - schemas
          - last-partition-id
          - default-spec-id
          - partition-specs
          - default-sort-order-id
          - sort-orders

    # Requests and replies about tables

    LoadedTable:
      type: object
      required: [metadata]
      additionalProperties: false
      properties:
        metadata-location: { type: string, description: Absent for a staged table. }
        metadata: { $ref: "#/components/schemas/TableMetadata" }
        config: { $ref: "#/components/schemas/Properties" }
        storage-credentials: { $ref: "#/components/schemas/StorageCredentials" }
        storage-access-error: { type: string, description: Why the table comes without the credentials that the warehouse offers. }
    TableVersion: { $ref: "#/components/schemas/LoadedTable", required: [metadata-location] }
    StorageCredentials:
      type: array
      items:
        type: object
        required: [prefix, config]
        properties: { prefix: { type: string }, config: { $ref: "#/components/schemas/Properties" } }
    Credentials:
      type: object
      required: [storage-credentials]
      properties: { storage-credentials: { $ref: "#/components/schemas/StorageCredentials" } }
    Headers: { type: object, additionalProperties: { $ref: "#/components/schemas/Strings" } }
    SignRequest:
      type: object
      required: [region, uri, method, headers]
      properties:
        region: { type: string }
        uri: { type: string }
        method: { type: string }
        headers: { $ref: "#/components/schemas/Headers" }
        body: { type: [string, "null"], description: Needed for a bulk delete. }
    SignedRequest:
      type: object
      required: [uri, headers]
      properties: { uri: { type: string }, headers: { $ref: "#/components/schemas/Headers" } }
    CreateTableRequest:
      type: object
      required: [name, schema]
      properties:
        name: { $ref: "#/components/schemas/Name" }
        schema: { $ref: "#/components/schemas/Schema" }
        location: { type: [string, "null"], description: By default a new folder in the namespace's location. }
        partition-spec: { oneOf: [{ $ref: "#/components/schemas/PartitionSpec" }, { type: "null" }] }
        write-order: { oneOf: [{ $ref: "#/components/schemas/SortOrder" }, { type: "null" }] }
        stage-create: { type: [boolean, "null"], default: false }
        properties:
          $ref: "#/components/schemas/OptionalProperties"
          description: The property `format-version` chooses 1, 2 (the default) or 3, and is not stored.
    RegisterTableRequest:
      $ref: "#/components/schemas/RegisterViewRequest"
      properties:
        overwrite: { type: [boolean, "null"], default: false, description: Repoint a table of that name. }
    TableCommit:
      type: object
      required: [updates]
      properties:
        identifier: { $ref: "#/components/schemas/Identifier" }
        requirements: { type: [array, "null"], items: { $ref: "#/components/schemas/TableRequirement" } }
        updates: { type: array, items: { $ref: "#/components/schemas/TableUpdate" } }
    Transaction:
      type: object
      required: [table-changes]
      properties:
        table-changes:
          type: array
          description: No table may appear twice.
          minItems: 1
          maxItems: 1000
          items: { $ref: "#/components/schemas/TableCommit", required: [identifier] }
    MetricsReport:
      type: object
      description: Checked, then discarded.
      required: [report-type]
      properties:
        report-type: { type: string, examples: [scan-report, commit-report] }
        table-name: { type: string }
        snapshot-id: { $ref: "#/components/schemas/Long" }
        metrics: { type: object }
    TableRequirement:
      type: object
      required: [type]
      oneOf:
        - properties: { type: { const: assert-create } }
        - required: [uuid]
          properties: { type: { const: assert-table-uuid }, uuid: { type: string } }
        - required: [ref]
          properties:
            type: { const: assert-ref-snapshot-id }
            ref: { type: string }
            snapshot-id:
              $ref: "#/components/schemas/OptionalLong"
              description: Absent, null or -1 if the ref must not exist.
        - required: [last-assigned-field-id]
          properties:
            type: { const: assert-last-assigned-field-id }
            last-assigned-field-id: { type: integer }
        - required: [current-schema-id]
          properties:
            type: { const: assert-current-schema-id }
            current-schema-id: { type: integer }
        - required: [last-assigned-partition-id]
          properties:
            type: { const: assert-last-assigned-partition-id }
            last-assigned-partition-id: { type: integer }
        - required: [default-spec-id]
          properties:
            type: { const: assert-default-spec-id }
            default-spec-id: { type: integer }
        - required: [default-sort-order-id]
          properties:
            type: { const: assert-default-sort-order-id }
            default-sort-order-id: { type: integer }
    SharedUpdate:
      description: An update that tables and views both take.
      oneOf:
        - required: [uuid]
          properties:
            action: { const: assign-uuid }
            uuid: { type: string, format: uuid }
        - required: [format-version]
          properties:
            action: { const: upgrade-format-version }
            format-version: { type: integer }
        - required: [schema]
          properties:
            action: { const: add-schema }
            schema: { $ref: "#/components/schemas/Schema" }
        - required: [location]
          properties:
            action: { const: set-location }
            location: { type: string }
        - anyOf: [{ required: [updates] }, { required: [updated] }]
          properties:
            action: { const: set-properties }
            updates: { $ref: "#/components/schemas/Properties" }
            updated: { $ref: "#/components/schemas/Properties", deprecated: true }
        - anyOf: [{ required: [removals] }, { required: [removed] }]
          properties:
            action: { const: remove-properties }
            removals: { $ref: "#/components/schemas/Strings" }
            removed: { $ref: "#/components/schemas/Strings", deprecated: true }
    IdOrLastAdded: { type: integer, description: "An id, or -1 for the one last added in this commit." }
    TableUpdate:
      type: object
      required: [action]
      oneOf:
        - { $ref: "#/components/schemas/SharedUpdate" }
        - required: [schema-id]
          properties:
            action: { const: set-current-schema }
            schema-id: { $ref: "#/components/schemas/IdOrLastAdded" }
        - required: [schema-ids]
          properties:
            action: { const: remove-schemas }
            schema-ids: { $ref: "#/components/schemas/Integers" }
        - required: [spec]
          properties:
            action: { const: add-spec }
            spec: { $ref: "#/components/schemas/PartitionSpec" }
        - required: [spec-id]
          properties:
            action: { const: set-default-spec }
            spec-id: { $ref: "#/components/schemas/IdOrLastAdded" }
        - required: [spec-ids]
          properties:
            action: { const: remove-partition-specs }
            spec-ids: { $ref: "#/components/schemas/Integers" }
        - required: [sort-order]
          properties:
            action: { const: add-sort-order }
            sort-order: { $ref: "#/components/schemas/SortOrder" }
        - required: [sort-order-id]
          properties:
            action: { const: set-default-sort-order }
            sort-order-id: { $ref: "#/components/schemas/IdOrLastAdded" }
        - required: [snapshot]
          properties:
            action: { const: add-snapshot }
            snapshot: { $ref: "#/components/schemas/Snapshot" }
        - required: [snapshot-ids]
          properties:
            action: { const: remove-snapshots }
            snapshot-ids: { type: array, items: { $ref: "#/components/schemas/Long" } }
        - $ref: "#/components/schemas/SnapshotRef"
          required: [ref-name]
          properties:
            action: { const: set-snapshot-ref }
            ref-name: { type: string }
        - required: [ref-name]
          properties:
            action: { const: remove-snapshot-ref }
            ref-name: { type: string }
        - required: [statistics]
          properties:
            action: { const: set-statistics }
            statistics: { $ref: "#/components/schemas/StatisticsFile" }
        - required: [snapshot-id]
          properties:
            action: { const: remove-statistics }
            snapshot-id: { $ref: "#/components/schemas/Long" }
        - required: [partition-statistics]
          properties:
            action: { const: set-partition-statistics }
            partition-statistics: { $ref: "#/components/schemas/PartitionStatisticsFile" }
        - required: [snapshot-id]
          properties:
            action: { const: remove-partition-statistics }
            snapshot-id: { $ref: "#/components/schemas/Long" }
        - required: [encryption-key]
          properties:
            action: { const: add-encryption-key }
            encryption-key: { $ref: "#/components/schemas/EncryptionKey" }
        - required: [key-id]
          properties:
            action: { const: remove-encryption-key }
            key-id: { type: string }

    # Views

    SqlRepresentation:
      type: object
      required: [type, dialect, sql]
      properties:
        type: { const: sql }
        dialect: { type: string }
        sql: { type: string }
    ViewRepresentation:
      oneOf:
        - $ref: "#/components/schemas/SqlRepresentation"
        - type: object
          description: One of another type, which is kept as it is.
          required: [type]
          properties:
            type: { type: string, not: { const: sql } }
    ViewVersion:
      type: object
      required: [version-id, timestamp-ms, schema-id, summary, representations, default-namespace]
      properties:
        version-id: { type: integer }
        timestamp-ms: { $ref: "#/components/schemas/Long" }
        schema-id: { $ref: "#/components/schemas/IdOrLastAdded" }
        summary: { $ref: "#/components/schemas/Properties" }
        representations: { type: array, items: { $ref: "#/components/schemas/ViewRepresentation" } }
        default-catalog: { type: [string, "null"] }
        default-namespace: { $ref: "#/components/schemas/Strings" }
    ViewMetadata:
      type: object
      required: [view-uuid, format-version, location, current-version-id, versions, version-log, schemas]
      properties:
        view-uuid: { type: string, format: uuid }
        format-version: { const: 1 }
        location: { type: string }
        current-version-id: { type: integer }
        versions: { type: array, items: { $ref: "#/components/schemas/ViewVersion" } }
        version-log:
          type: array
          items:
            type: object
            required: [version-id, timestamp-ms]
            properties:
              version-id: { type: integer }
              timestamp-ms: { $ref: "#/components/schemas/Long" }
        schemas: { type: array, items: { $ref: "#/components/schemas/Schema" } }
        properties: { $ref: "#/components/schemas/Properties" }
    LoadedView:
      type: object
      required: [metadata-location, metadata]
      additionalProperties: false
      properties:
        metadata-location: { type: string }
        metadata: { $ref: "#/components/schemas/ViewMetadata" }
        config: { $ref: "#/components/schemas/Properties" }
    CreateViewRequest:
      type: object
      required: [name, schema, view-version]
      properties:
        name: { $ref: "#/components/schemas/Name" }
        schema: { $ref: "#/components/schemas/Schema" }
        view-version: { $ref: "#/components/schemas/ViewVersion" }
        location: { type: [string, "null"] }
        properties: { $ref: "#/components/schemas/OptionalProperties" }
    RegisterViewRequest:
      type: object
      required: [name, metadata-location]
      properties:
        name: { $ref: "#/components/schemas/Name" }
        metadata-location: { type: string }
        expected-metadata-location: { $ref: "#/components/schemas/ExpectedMetadataLocation" }
    ExpectedMetadataLocation:
      description: Growler's own. Unless the name leads to this metadata file, nothing is applied and the answer is 409.
      type: [string, "null"]
    ViewCommit:
      type: object
      required: [updates]
      properties:
        expected-metadata-location: { $ref: "#/components/schemas/ExpectedMetadataLocation" }
        identifier: { $ref: "#/components/schemas/Identifier" }
        requirements:
          type: [array, "null"]
          items:
            type: object
            required: [type, uuid]
            properties: { type: { const: assert-view-uuid }, uuid: { type: string } }
        updates: { type: array, items: { $ref: "#/components/schemas/ViewUpdate" } }
    ViewUpdate:
      type: object
      required: [action]
      oneOf:
        - { $ref: "#/components/schemas/SharedUpdate" }
        - required: [view-version]
          properties:
            action: { const: add-view-version }
            view-version: { $ref: "#/components/schemas/ViewVersion" }
        - required: [view-version-id]
          properties:
            action: { const: set-current-view-version }
            view-version-id: { $ref: "#/components/schemas/IdOrLastAdded" }

    # Functions

    FunctionPage:
      type: object
      required: [identifiers]
      additionalProperties: false
      properties:
        identifiers: { type: array, items: { type: array, minItems: 2, items: { $ref: "#/components/schemas/Name" } } }
        next-page-token: { $ref: "#/components/schemas/NextPageToken" }
    LoadedFunction:
      type: object
      required: [metadata]
      additionalProperties: false
      properties:
        metadata: { $ref: "#/components/schemas/FunctionMetadata" }
    FunctionMetadata:
      type: object
      description: A document of Iceberg's UDF specification.
      required: [function-uuid, format-version, definitions, definition-log]
      properties:
        function-uuid: { type: string, format: uuid }
        format-version: { const: 1 }
        definitions: { type: array, items: { $ref: "#/components/schemas/FunctionDefinition" } }
        definition-log:
          type: array
          items:
            type: object
            required: [timestamp-ms, definition-versions]
            properties:
              timestamp-ms: { $ref: "#/components/schemas/Long" }
              definition-versions:
                type: array
                items:
                  type: object
                  required: [definition-id, version-id]
                  properties: { definition-id: { type: string }, version-id: { type: integer } }
        location: { type: string }
        properties: { $ref: "#/components/schemas/Properties" }
        secure: { type: boolean }
        doc: { type: string }
    FunctionDefinition:
      type: object
      description: One overload.
      required: [definition-id, function-type, parameters, return-type, current-version-id, versions]
      properties:
        definition-id: { type: string, description: "The types of the parameters, as in `int,list<string>`." }
        specific-name: { type: string }
        function-type: { enum: [udf, udtf] }
        parameters: { type: array, items: { $ref: "#/components/schemas/FunctionField" } }
        return-type: { $ref: "#/components/schemas/FunctionType" }
        return-nullable: { type: boolean }
        doc: { type: string }
        current-version-id: { type: integer }
        versions:
          type: array
          items:
            type: object
            required: [version-id, timestamp-ms, representations]
            properties:
              version-id: { type: integer }
              timestamp-ms: { $ref: "#/components/schemas/Long" }
              representations: { type: array, items: { $ref: "#/components/schemas/SqlRepresentation" } }
              deterministic: { type: boolean }
              on-null-input: { enum: [call, return-null] }
    FunctionField:
      type: object
      required: [name, type]
      properties:
        name: { type: string }
        type: { $ref: "#/components/schemas/FunctionType" }
        doc: { type: string }
    FunctionType:
      description: Like the type of a column, but without ids.
      oneOf:
        - type: string
        - type: object
          required: [type, element]
          properties:
            type: { const: list }
            element: { $ref: "#/components/schemas/FunctionType" }
        - type: object
          required: [type, key, value]
          properties:
            type: { const: map }
            key: { $ref: "#/components/schemas/FunctionType" }
            value: { $ref: "#/components/schemas/FunctionType" }
        - type: object
          required: [type, fields]
          properties:
            type: { const: struct }
            fields: { type: array, items: { $ref: "#/components/schemas/FunctionField" } }

    # Management

    PlainName: { type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$" }
    MapChanges:
      description: Keys to set. Null removes a key, and the others stay.
      type: [object, "null"]
      additionalProperties: { type: [string, "null"] }
    StorageAccess: { enum: [auto, vended-credentials, remote-signing, none] }
    WarehouseChange:
      type: object
      additionalProperties: false
      properties:
        name: { $ref: "#/components/schemas/PlainName", description: Its prefix in paths. It never changes. }
        location: { type: [string, "null"], description: Can change only while it has no namespaces. }
        storage: { $ref: "#/components/schemas/MapChanges" }
        storage-access: { $ref: "#/components/schemas/StorageAccess" }
        table-defaults: { $ref: "#/components/schemas/MapChanges" }
        allowed-locations: { type: [array, "null"], items: { type: string }, description: Replaces the list. }
        import-locations: { type: [array, "null"], items: { type: string }, description: Replaces the list. }
        compact-with:
          description: A Trino that compacts its tables. It replaces the whole setting, and null removes that.
          type: [object, "null"]
          required: [url, catalog]
          additionalProperties: false
          properties:
            url: { type: string, examples: ["https://trino.example.com:8443"] }
            catalog: { type: string, description: Trino's name for this warehouse. }
            user: { type: [string, "null"], default: growler }
            password: { type: [string, "null"] }
            token: { type: [string, "null"], description: "A bearer token, in place of a password." }
    WarehouseList:
      type: object
      required: [warehouses]
      properties:
        warehouses: { type: array, items: { $ref: "#/components/schemas/Warehouse" } }
    Warehouse:
      type: object
      description: Only an administrator sees more than the required members.
      required: [name, id, location]
      properties:
        name: { $ref: "#/components/schemas/PlainName" }
        id: { type: string, format: uuid }
        location: { type: string }
        storage:
          description: The storage settings that are no secret.
          type: object
          additionalProperties: { type: string }
        storage-access: { $ref: "#/components/schemas/StorageAccess" }
        secret-key-ids:
          description: For each secret storage setting, the id of the key that encrypts it.
          type: object
          additionalProperties: { type: string }
        table-defaults: { type: object, additionalProperties: { type: string } }
        allowed-locations: { type: array, items: { type: string } }
        import-locations: { type: array, items: { type: string } }
        compact-with:
          type: object
          required: [url, catalog, user]
          properties:
            url: { type: string }
            catalog: { type: string }
            user: { type: string }
            secret: { enum: [password, token] }
            secret-key-id: { type: string, description: Of the key that encrypts its password or token. }

    # Access

    TokenRequest:
      type: object
      description: The client's id and secret may come as HTTP Basic instead.
      required: [grant_type]
      properties:
        grant_type: { enum: [client_credentials, "urn:ietf:params:oauth:grant-type:token-exchange"] }
        client_id: { type: string }
        client_secret: { type: string }
        subject_token: { type: string, description: The token to be exchanged. }
        scope: { type: string, description: Ignored. }
    Token:
      type: object
      required: [access_token, token_type, expires_in]
      properties:
        access_token: { type: string }
        token_type: { const: bearer }
        expires_in: { type: integer, description: In seconds. }
        issued_token_type: { type: string }
    OAuthError:
      type: object
      required: [error, error_description]
      properties:
        error: { enum: [invalid_request, invalid_client, unsupported_grant_type] }
        error_description: { type: string }
    NewPrincipal:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: { $ref: "#/components/schemas/PlainName" }
        roles: { type: [array, "null"], items: { type: string } }
        secret: { type: [string, "null"], pattern: "^[!-~]{16,256}$", description: In place of one that Growler makes. }
    SecretChange:
      type: object
      required: [secret]
      additionalProperties: false
      properties:
        secret: { type: string, pattern: "^[!-~]{16,256}$" }
        dry-run: { type: [boolean, "null"] }
    SecretOutcome: { type: object, required: [changed], properties: { changed: { type: boolean } } }
    ClientSecret:
      type: object
      description: It has no secret if the request gave one.
      required: [name, client-id]
      properties: { name: { type: string }, client-id: { type: string }, client-secret: { type: string } }
    PrincipalList:
      type: object
      required: [principals]
      properties:
        principals:
          type: array
          items:
            type: object
            required: [name, roles, created-at]
            additionalProperties: false
            properties:
              name: { type: string, description: "Its issuer's name, a colon and its subject, if an OIDC provider signs it in." }
              display-name: { type: string, description: From its latest token. }
              roles: { $ref: "#/components/schemas/Strings" }
              created-at: { type: string, format: date-time }
    NewRole:
      type: object
      required: [name]
      additionalProperties: false
      properties: { name: { $ref: "#/components/schemas/PlainName" } }
    RoleList:
      type: object
      required: [roles]
      properties:
        roles:
          type: array
          items:
            type: object
            required: [name, members, created-at]
            properties:
              name: { type: string }
              members: { $ref: "#/components/schemas/Strings" }
              created-at: { type: string, format: date-time }
    Privilege: { enum: [list, read, write, create, manage] }
    ObjectKind: { enum: [warehouse, namespace, table, view] }
    GrantChange:
      type: object
      required: [privilege, grantee, "on"]
      additionalProperties: false
      properties:
        privilege: { $ref: "#/components/schemas/Privilege" }
        grantee: { type: string, description: A principal or a role. }
        "on": { $ref: "#/components/schemas/ObjectKind" }
        namespace: { $ref: "#/components/schemas/Namespace", description: For all but a warehouse. }
        name: { $ref: "#/components/schemas/Name", description: For a table or view. }
        dropped: { $ref: "#/components/schemas/MeansDropped", description: Only to revoke. }
    MeansDropped:
      description: >-
        The name stands for every table or view that was dropped under it and that the caller manages. Without this,
        it does so only if no living one has the name.
      type: boolean
      default: false
    GrantList:
      type: object
      required: [grants]
      properties:
        grants:
          type: array
          items:
            type: object
            required: [grantee, privilege]
            properties: { grantee: { type: string }, privilege: { $ref: "#/components/schemas/Privilege" } }
    GroupMapping:
      type: object
      required: [group, role]
      additionalProperties: false
      properties:
        issuer: { type: [string, "null"], description: It may be left out if there is only one. }
        group: { $ref: "#/components/schemas/Name" }
        role: { type: string }
    RoleChange:
      type: object
      description: It names either a member or a group.
      required: [role]
      additionalProperties: false
      properties:
        role: { type: string }
        member: { type: [string, "null"], description: A principal. }
        group: { type: [string, "null"] }
        issuer: { type: [string, "null"], description: The group's. It may be left out if there is only one. }
    RoleChanges:
      type: object
      additionalProperties: false
      properties:
        assign: { type: [array, "null"], items: { $ref: "#/components/schemas/RoleChange" } }
        unassign: { type: [array, "null"], items: { $ref: "#/components/schemas/RoleChange" } }
    GroupMappings:
      type: object
      required: [mappings, issuers]
      properties:
        mappings: { type: array, items: { $ref: "#/components/schemas/GroupMapping" } }
        issuers: { $ref: "#/components/schemas/Strings", description: The names of all that this daemon accepts. }
    PublishRequest:
      type: object
      required: [branch]
      additionalProperties: false
      properties:
        branch: { type: string }
        snapshot-id: { type: integer, format: int64, description: The head that the branch must still have. }
    WebhookObject:
      type: object
      description: Only its warehouse must exist.
      required: ["on"]
      additionalProperties: false
      properties:
        "on": { type: string, enum: [warehouse, namespace, table, view] }
        warehouse: { type: string, default: default }
        namespace: { $ref: "#/components/schemas/Namespace" }
        name: { type: string }
    WebhookActions:
      type: array
      description: The actions of the history that it is sent. Empty for all.
      items: { type: string, examples: [commit-table] }
    NewWebhook:
      type: object
      required: [name, url]
      additionalProperties: false
      properties:
        name: { type: string }
        url: { type: string, description: An http or https URL. }
        object: { anyOf: [{ $ref: "#/components/schemas/WebhookObject" }, { type: "null" }] }
        actions: { $ref: "#/components/schemas/WebhookActions" }
        secret: { type: string, description: "`whsec_` and 24 to 64 bytes in base64. By default the catalog makes one." }
        dry-run: { type: boolean, description: Check it and store nothing. }
    WebhookChange:
      type: object
      description: What is left out stays. The secret is always encrypted anew, with the newest key.
      additionalProperties: false
      properties:
        url: { type: string }
        object:
          description: Null for the whole catalog.
          anyOf: [{ $ref: "#/components/schemas/WebhookObject" }, { type: "null" }]
        actions: { $ref: "#/components/schemas/WebhookActions" }
        secret: { type: string }
        rotate-secret: { type: boolean, description: Make a new secret and show it. }
        dry-run: { type: boolean }
    Webhook:
      type: object
      required: [name, url, actions, secret-key-id, lag-ms, failures, created-at]
      properties:
        name: { type: string }
        url: { type: string }
        object: { $ref: "#/components/schemas/WebhookObject" }
        actions: { $ref: "#/components/schemas/WebhookActions" }
        secret-key-id: { type: string, description: Of the key that its secret is encrypted with. }
        lag-ms: { type: integer, description: The age of the oldest change that it has yet to pass. }
        failures: { type: integer, description: In a row. }
        last-error: { type: string }
        retry-at: { type: string, format: date-time }
        delivered-at: { type: string, format: date-time }
        created-at: { type: string, format: date-time }
        secret: { type: string, description: Only in the reply that made it. }
        secret-changed: { type: boolean, description: Only in the reply to a creation or a change. }
        warning: { type: string, description: "Likewise, if its object does not exist." }
    Webhooks:
      type: object
      required: [webhooks]
      properties:
        webhooks: { type: array, items: { $ref: "#/components/schemas/Webhook" } }
    WebhookTest:
      type: object
      required: [accepted]
      properties:
        accepted: { type: boolean }
        status: { type: integer, description: "The receiver's, if it answered." }
        error: { type: string }
    Issuers:
      type: object
      required: [issuers]
      properties:
        issuers:
          type: array
          items: { type: object, required: [name, display-name, url, client-id, scope], additionalProperties: { type: string } }
    Caller:
      type: object
      required: [principal, roles, administrator, sign-in]
      additionalProperties: false
      properties:
        principal: { type: string }
        display-name: { type: string }
        roles: { $ref: "#/components/schemas/Strings" }
        administrator: { type: boolean }
        sign-in: { enum: [required, never, from-first-principal], description: Whether the catalog asks for it. }
    AccessReport:
      type: object
      required: [access]
      additionalProperties: false
      properties:
        access:
          type: array
          items:
            type: object
            required: [who, kind, privilege, "on", from-token, as-creator]
            additionalProperties: false
            properties:
              who: { type: string }
              kind: { enum: [principal, role, group] }
              display-name: { type: string }
              privilege: { $ref: "#/components/schemas/Privilege" }
              "on": { enum: [catalog, warehouse, namespace, table, view], description: "What the grant is on: `catalog` for administrators." }
              warehouse: { type: string }
              namespace: { $ref: "#/components/schemas/Namespace" }
              name: { type: string }
              role: { type: string, description: "That has the grant, unless `who` has it." }
              group: { type: string, description: That gives a principal the role. }
              from-token: { type: boolean, description: The principal had the role by its latest token. }
              as-creator: { type: boolean, description: The grant came with creating the object. }
              restricted: { const: true, description: A mask or filter of the table that was asked about holds for it. }
        restricted-tables:
          type: array
          items: { $ref: "#/components/schemas/Identifier", required: [warehouse] }
    Inventory:
      type: object
      required: [objects]
      properties:
        objects:
          type: array
          items:
            type: object
            required: ["on", grants, policy]
            additionalProperties: false
            properties:
              "on": { $ref: "#/components/schemas/ObjectKind" }
              namespace: { $ref: "#/components/schemas/Namespace" }
              name: { type: string }
              properties: { $ref: "#/components/schemas/Properties" }
              has-content: { type: boolean, description: "The namespace holds tables, views or functions, or some that can be brought back." }
              grants: { type: array, items: { type: object, required: [grantee, privilege] }, description: Without those of creators. }
              policy: { type: object, description: "Its own settings, as a request sets them." }
              has-rules: { const: true }
              has-schedules: { const: true }
    WarehouseCheck: { type: object, required: [changed-secrets], properties: { changed-secrets: { $ref: "#/components/schemas/Strings" } } }
    Matches:
      type: object
      required: [matches, more, columns-complete]
      properties:
        matches:
          type: array
          items:
            type: object
            required: [kind, warehouse, namespace, name, columns]
            additionalProperties: false
            properties:
              kind: { enum: [table, view] }
              warehouse: { type: string }
              namespace: { $ref: "#/components/schemas/Namespace" }
              name: { type: string }
              columns: { $ref: "#/components/schemas/Strings", description: Up to ten that hold a word. }
        more: { type: boolean }
        columns-complete: { type: boolean, description: False while those of tables from before an upgrade are being read. }
    ReadPage:
      type: object
      required: [reads]
      properties:
        reads:
          type: array
          items:
            type: object
            required: [hour, principal, namespace, name, relation-id, loads, plans, previews, credentials, signatures]
            additionalProperties: { type: integer }
            properties:
              hour: { type: string, format: date-time }
              principal: { type: string }
              warehouse: { type: string }
              namespace: { $ref: "#/components/schemas/Namespace" }
              name: { type: string, description: As it was in that hour. }
              relation-id: { type: string, format: uuid }
        next-page-token: { $ref: "#/components/schemas/NextPageToken" }
    HistoryPage:
      type: object
      required: [changes]
      properties:
        next-page-token: { $ref: "#/components/schemas/NextPageToken" }
        changes: { type: array, items: { $ref: "#/components/schemas/Change" } }
    Change:
      type: object
      required: [at, principal, action, operation-id]
      properties:
        at: { type: string, format: date-time }
        principal: { type: string }
        action: { type: string, examples: [commit-table, grant] }
        operation-id: { type: string, format: uuid, description: Shared by what was changed together. }
        warehouse: { type: string }
        namespace: { $ref: "#/components/schemas/Namespace" }
        name: { type: string }
        relation-id: { type: string, format: uuid, description: "The catalog's own, of a table or view. It survives a rename." }
        old-location: { type: string }
        new-location: { type: string }
        detail: { type: object, description: "For a commit, what it did; docs/events.md has the members." }
    EventPage:
      type: object
      required: [events, next-cursor, more]
      properties:
        events: { type: array, items: { $ref: "#/components/schemas/Event" } }
        next-cursor: { type: string }
        more: { type: boolean, description: Changes after that cursor are there already. }
    Event:
      description: In the JSON format of CloudEvents 1.0.
      type: object
      required: [specversion, id, source, type, time, sequence, cursor, datacontenttype, data]
      properties:
        specversion: { const: "1.0" }
        id: { type: string }
        source: { type: string, examples: [/management/v1/warehouses/default] }
        type: { type: string, examples: [growler.commit-table] }
        subject: { type: string, minLength: 1, examples: [sales.orders] }
        time: { type: string, format: date-time }
        sequence: { type: string, description: Sorts as the events do. }
        cursor: { type: string, description: Goes on after this event. }
        datacontenttype: { const: application/json }
        data: { $ref: "#/components/schemas/Change" }

    Expression:
      description: Iceberg's, with `term` and `value` or with `left` and `right`. Replies use the first form.
      type: [boolean, object]
    ScanRequest:
      type: object
      properties:
        snapshot-id: { $ref: "#/components/schemas/Long" }
        start-snapshot-id: { $ref: "#/components/schemas/Long", description: Left out of the scan. }
        end-snapshot-id: { $ref: "#/components/schemas/Long" }
        filter: { $ref: "#/components/schemas/Expression" }
        case-sensitive: { type: boolean, default: true }
        use-snapshot-schema: { type: boolean, default: false }
        stats-fields: { type: array, items: { type: string } }
        select: { type: array, items: { type: string }, description: Has no effect. }
        min-rows-requested: { $ref: "#/components/schemas/Long", description: Has no effect. }
    PlanTask:
      type: object
      required: [plan-task]
      properties: { plan-task: { type: string } }
    ContentFile:
      description: With Iceberg's optional members where the manifest has them. Bounds are the hex of their binary form.
      type: object
      required: [spec-id, content, file-path, file-format, partition, file-size-in-bytes, record-count]
      properties:
        spec-id: { type: integer }
        content: { enum: [data, position-deletes, equality-deletes] }
        file-path: { type: string }
        file-format: { enum: [parquet, avro, orc, puffin] }
        partition: { type: array }
        file-size-in-bytes: { $ref: "#/components/schemas/Long" }
        record-count: { $ref: "#/components/schemas/Long" }
    PlanPage:
      type: object
      properties:
        file-scan-tasks:
          type: array
          items:
            type: object
            required: [data-file, residual-filter]
            properties:
              data-file: { $ref: "#/components/schemas/ContentFile" }
              delete-file-references: { type: array, items: { type: integer }, description: Into this page's. }
              residual-filter: { $ref: "#/components/schemas/Expression" }
        delete-files: { type: array, items: { $ref: "#/components/schemas/ContentFile" } }
        plan-tasks: { type: array, items: { type: string }, description: "The next page, if there may be one." }
    Plan:
      $ref: "#/components/schemas/PlanPage"
      required: [status]
      properties:
        status: { enum: [completed, cancelled] }
        plan-id: { type: string }

    DroppedPage:
      type: object
      required: [dropped]
      properties:
        next-page-token: { $ref: "#/components/schemas/NextPageToken" }
        dropped:
          type: array
          items:
            type: object
            required: [id, kind, namespace, name, metadata-location, dropped-at, kept-until, purge-requested]
            properties:
              id: { type: string, format: uuid }
              kind: { enum: [table, view] }
              namespace: { $ref: "#/components/schemas/Namespace" }
              name: { type: string }
              metadata-location: { type: string }
              dropped-at: { type: string, format: date-time }
              kept-until: { type: string, format: date-time }
              purge-requested: { type: boolean }
    UndropRequest:
      type: object
      additionalProperties: false
      properties:
        as: { $ref: "#/components/schemas/Identifier", description: "Without it, the name that it was dropped under." }
    Interval:
      description: Between two rounds. 0 is never, and anything else at least 1000.
      type: [integer, "null"]
      minimum: 0
      maximum: 315360000000
    PolicyChange:
      description: An absent setting stays as it is, and null makes it inherited again.
      type: object
      required: ["on"]
      additionalProperties: false
      properties:
        "on": { $ref: "#/components/schemas/ObjectKind" }
        namespace: { $ref: "#/components/schemas/Namespace", description: For all but a warehouse. }
        name: { $ref: "#/components/schemas/Name", description: For a table or view. }
        protected: { type: [boolean, "null"] }
        upkeep: { enum: [auto, "off", null] }
        expire-every-ms: { $ref: "#/components/schemas/Interval" }
        clean-every-ms: { $ref: "#/components/schemas/Interval" }
        mask-lag-ms: { $ref: "#/components/schemas/Interval" }
    PolicySetting:
      type: object
      required: [value]
      properties:
        value: { type: [boolean, integer, string] }
        set-on: { $ref: "#/components/schemas/ObjectKind", description: Absent for the default. }
        namespace: { $ref: "#/components/schemas/Namespace", description: If it is set on one. }
    Policy:
      type: object
      required: [protected, upkeep, expire-every-ms, clean-every-ms, mask-lag-ms]
      additionalProperties: { $ref: "#/components/schemas/PolicySetting" }
    UpkeepRequest:
      type: object
      additionalProperties: false
      properties: { dry-run: { type: boolean, default: false } }
    ExpiryRequest:
      type: object
      additionalProperties: false
      properties:
        dry-run: { type: boolean, default: false }
        max-age-ms: { type: integer, minimum: 0, description: "In place of the table's limit, and counted from the request." }
        older-than: { type: string, description: "The same as a time that has passed: ISO 8601, in UTC unless it has an offset." }
        keep: { type: integer, minimum: 1, description: In place of the table's least number of snapshots on a branch. }
    CompactionRequest:
      type: object
      additionalProperties: false
      properties:
        dry-run: { type: boolean, default: false }
        branch: { type: string, default: main }
        filter: { $ref: "#/components/schemas/Expression", description: Only the files that may have such rows. }
    TableHealth:
      description: In a list, one that cannot be measured has `error` in place of the counts.
      type: object
      required: [namespace, name, measured-at, advice]
      properties:
        namespace: { $ref: "#/components/schemas/Namespace" }
        name: { type: string }
        measured-at: { type: string, format: date-time }
        error: { type: string }
        snapshot-id: { type: integer, format: int64, description: Absent for a table without rows. }
        data-files: { type: integer }
        data-bytes: { type: integer }
        small-files: { type: integer, description: Below three quarters of `target-file-bytes`. }
        target-file-bytes: { type: integer }
        uncompactable-files: { type: integer, description: "Those that compaction would take, but cannot rewrite exactly." }
        delete-files: { type: integer }
        delete-bytes: { type: integer }
        manifests: { type: integer }
        manifest-bytes: { type: integer }
        snapshots: { type: integer }
        metadata-bytes: { type: integer, description: "Of the current metadata file, uncompressed." }
        gain:
          description: How many fewer of each a compaction and an expiry would leave, and what would be rewritten for it.
          type: object
          required: [data-files, delete-files, manifests, snapshots, rewritten-files, rewritten-bytes]
          additionalProperties: { type: integer }
        failed-job:
          description: The latest job of upkeep that failed, until another of its kind is done.
          type: object
          required: [id, kind, finished-at]
          properties:
            id: { type: string, format: uuid }
            kind: { type: string }
            finished-at: { type: string, format: date-time }
        advice:
          description: Empty for a healthy table.
          type: array
          items:
            type: object
            required: [action, reason, command]
            properties:
              action: { enum: [inspect, compact, expire] }
              reason: { type: string }
              command: { type: string, description: Quoted for a POSIX shell. }
    HealthList:
      type: object
      required: [tables, unmeasured]
      properties:
        tables: { type: array, items: { $ref: "#/components/schemas/TableHealth" } }
        unmeasured: { type: integer, description: Tables that this request had no time for. They show as they last were. }
    LoadRequest:
      type: object
      additionalProperties: false
      required: [sources]
      properties:
        sources:
          description: Files, folders, patterns with `*` and `**`, or uploads. A path may follow an upload, to name it.
          type: array
          minItems: 1
          maxItems: 10000
          items: { type: string }
        replace: { type: [boolean, "null"], description: The snapshot holds only these files. }
        add-columns: { type: [boolean, "null"], description: Columns that the table lacks are added to it. }
        again: { type: [boolean, "null"], description: Files that the branch already holds are loaded too. }
        branch: { type: [string, "null"], minLength: 1, description: "`main` by default. A new one begins at `main`." }
        max-bad-rows: { type: [integer, "null"], minimum: 0, description: How many rows that cannot be loaded may be left out. }
        encoding: { type: [string, "null"], description: "Of text that is not UTF-8 and has no byte-order mark." }
        delimiter: { type: [string, "null"], description: "One character, or `tab`." }
        header-line: { type: [integer, "null"], minimum: 1 }
        decimal: { type: [string, "null"], description: "The decimal mark: `.` or `,`." }
        date-format: { type: [string, "null"], description: "Such as `DD/MM/YYYY` or `%m/%d/%y`; or `epoch-s`, `epoch-ms`, `epoch-us` or `epoch-ns`." }
        time-zone: { type: [string, "null"], description: "Such as `UTC` or `Europe/Berlin`." }
        ignore-columns: { type: [array, "null"], items: { type: string } }
    LoadScheduleRequest:
      description: A LoadRequest that repeats.
      type: object
      additionalProperties: false
      required: [sources, every-ms]
      properties:
        every-ms: { type: integer, minimum: 1000, maximum: 31622400000 }
        replace: { enum: [false, null] }
        again: { enum: [false, null] }
        sources: { type: array, minItems: 1, maxItems: 10000, items: { type: string } }
        add-columns: { type: [boolean, "null"] }
        branch: { type: [string, "null"], minLength: 1 }
        max-bad-rows: { type: [integer, "null"], minimum: 0 }
        encoding: { type: [string, "null"] }
        delimiter: { type: [string, "null"] }
        header-line: { type: [integer, "null"], minimum: 1 }
        decimal: { type: [string, "null"] }
        date-format: { type: [string, "null"] }
        time-zone: { type: [string, "null"] }
        ignore-columns: { type: [array, "null"], items: { type: string } }
    LoadScheduleOrder:
      type: object
      required: [schedule-id]
      properties: { schedule-id: { type: string, format: uuid } }
    LoadSchedules:
      type: object
      required: [schedules]
      properties:
        schedules:
          type: array
          items:
            type: object
            required: [id, principal, every-ms, created-at, due-at, loaded-files, failed-files]
            properties:
              id: { type: string, format: uuid }
              principal: { type: string, description: "Its owner, whose rights each load has." }
              every-ms: { type: integer }
              created-at: { type: string, format: date-time }
              due-at: { type: string, format: date-time }
              loaded-files: { type: integer }
              failed-files: { type: integer, description: "Those that could not be loaded, or have changed since they were." }
              job-id: { type: string, format: uuid, description: Of its latest load. }
              request: { type: object, description: This and the rest show only to its owner and to administrators. }
              job-error: { type: string, description: Why that load failed. }
              errors: { type: array, items: { type: string }, description: "Of the failed files, the latest 20." }
    Upload:
      type: object
      required: [source]
      properties: { source: { type: string, description: What a load names it by. } }
    Preview:
      type: object
      required: [columns, rows]
      properties:
        columns: { type: array, items: { type: string } }
        left-out: { type: array, items: { type: string }, description: "Columns whose type cannot be shown, if there are any." }
        rows:
          description: Each value is in Iceberg's JSON form, but a struct's members are its fields' names.
          type: array
          items: { type: array }
    RowCount:
      type: object
      required: [accuracy]
      properties:
        snapshot-id: { type: integer, format: int64, description: Absent if the table has no current snapshot. }
        accuracy: { enum: [exact, at-most, unknown], description: "`at-most` if only reading delete files would tell." }
        rows: { type: integer, format: int64, description: Unless the count is unknown. }
        reason: { type: string, description: Why it is unknown. }
    InferRequest:
      description: The members after `source` are those of a LoadRequest.
      type: object
      additionalProperties: false
      required: [source]
      properties:
        source: { type: string, description: "Of a folder or a pattern, up to 32 files are sampled." }
        encoding: { type: [string, "null"] }
        delimiter: { type: [string, "null"] }
        header-line: { type: [integer, "null"], minimum: 1 }
        decimal: { type: [string, "null"] }
        date-format: { type: [string, "null"] }
        time-zone: { type: [string, "null"] }
        ignore-columns: { type: [array, "null"], items: { type: string } }
    InferredSchema:
      type: object
      required: [schema, format-version]
      properties:
        schema: { $ref: "#/components/schemas/Schema" }
        format-version: { type: integer, description: "3 if a column needs it, and otherwise 2." }
        notes: { type: array, items: { type: string }, description: What a user might not expect of the columns. }
    JobOrder:
      type: object
      required: [job-id]
      properties: { job-id: { type: string, format: uuid } }
    JobState: { enum: [queued, running, done, failed, cancelled] }
    MaskName:
      type: string
      description: In any letter case.
      examples:
        - replace-with-null
        - mask-to-fixed-value
        - mask-alphanum
        - show-first-4
        - show-last-4
        - truncate-to-year
        - truncate-to-month
        - sha-256-global
    Grantees: { type: array, maxItems: 1000, items: { type: string }, description: Names of principals and roles. }
    MaskRequest:
      type: object
      additionalProperties: false
      required: [column, mask]
      properties:
        column: { type: string, description: "With dots for a nested field, as in address.zip or tags.element." }
        mask: { $ref: "#/components/schemas/MaskName" }
        except: { oneOf: [{ $ref: "#/components/schemas/Grantees" }, { type: "null" }] }
        dry-run: { type: [boolean, "null"] }
    FilterRequest:
      type: object
      additionalProperties: false
      required: [expression, for]
      properties:
        expression:
          $ref: "#/components/schemas/Expression"
          description: The rows that pass. As everywhere in Iceberg, a null passes not-eq, not-in, lt and lt-eq.
        for: { $ref: "#/components/schemas/Grantees" }
        dry-run: { type: [boolean, "null"] }
    MaskedCopies:
      type: array
      items:
        type: object
        required: [id, location, state, used-at]
        properties:
          id: { type: string, format: uuid }
          location: { type: string }
          state: { enum: [building, current, behind, failed] }
          used-at: { type: string, format: date-time, description: To within ten minutes. }
          job-id: { type: string, format: uuid, description: Of its latest job. }
    Masks:
      type: object
      required: [masks, copies]
      properties:
        copies: { $ref: "#/components/schemas/MaskedCopies" }
        masks:
          type: array
          items:
            type: object
            required: [column, field-id, mask, except, dropped]
            properties:
              column: { type: string }
              field-id: { type: integer }
              mask: { $ref: "#/components/schemas/MaskName" }
              except: { $ref: "#/components/schemas/Grantees" }
              dropped: { type: boolean, description: Only earlier snapshots have the column. }
    Filters:
      type: object
      required: [filters, copies]
      properties:
        copies: { $ref: "#/components/schemas/MaskedCopies" }
        filters:
          type: array
          items:
            type: object
            required: [expression, for]
            properties:
              expression: { $ref: "#/components/schemas/Expression" }
              for: { $ref: "#/components/schemas/Grantees" }
    RuleEffects:
      type: object
      required: [readers, warnings, copies]
      properties:
        readers:
          description: Those who can read the table now, and whom the rule holds for.
          type: array
          items:
            type: object
            required: [name, kind, loses-write]
            properties:
              name: { type: string }
              kind: { enum: [principal, role] }
              loses-write: { type: boolean }
        bytes-per-copy: { type: integer, description: "The size of the table's current files, if its summary has that." }
        warnings: { type: array, items: { type: string } }
        copies: { $ref: "#/components/schemas/MaskedCopies" }
    Job:
      type: object
      required: [id, kind, state, namespace, name, principal, scheduled, dry-run, created-at, attempts, progress]
      properties:
        id: { type: string, format: uuid }
        kind: { type: string, examples: [load, compact, expire, clean, trim, upkeep, purge, mask] }
        state: { $ref: "#/components/schemas/JobState" }
        namespace: { $ref: "#/components/schemas/Namespace" }
        name: { type: string, description: As it was when the job was made. }
        principal: { type: string }
        scheduled: { type: boolean }
        dry-run: { type: boolean }
        created-at: { type: string, format: date-time }
        due-at: { type: string, format: date-time, description: While it is queued. }
        finished-at: { type: string, format: date-time }
        attempts: { type: integer }
        error:
          type: string
          description: >-
            Of the last attempt, or why it is held. A load's shows only to its principal and to administrators, and
            one that names another table only to callers who hold a privilege on that table.
        progress:
          description: Of the last attempt, or of all of a compaction's groups. A dry run counts what a real one would.
          type: object
          properties:
            phase: { type: string, examples: [reading, listing, copying, committing, deleting] }
            manifests-read: { type: integer }
            snapshots: { type: integer }
            refs: { type: integer }
            files: { type: integer }
            bytes: { type: integer }
            skipped: { type: integer, description: "Named, but outside the table's locations or unreadable; for a load, already in the table; for a compaction, left alone." }
            paths: { type: array, items: { type: string }, description: "A dry run's first 1,000; not in listings." }
            kept-for:
              description: >-
                The other tables that need files which the job would have deleted. The entry of a table on which
                the caller holds no privilege has only `files`.
              type: array
              items:
                type: object
                required: [files]
                properties:
                  warehouse: { type: string }
                  namespace: { $ref: "#/components/schemas/Namespace" }
                  name: { type: string }
                  dropped: { type: boolean }
                  files: { type: integer }
            unrecognised:
              description: Old files that a cleaning left, since Iceberg's writers leave no such files there.
              $ref: "#/components/schemas/PathList"
            doubtful:
              description: Manifests that were kept with their files, since a manifest list may have lost them.
              $ref: "#/components/schemas/PathList"
            unknown:
              description: The metadata files that stopped the job, as changes that the catalog does not know.
              $ref: "#/components/schemas/PathList"
            total-files: { type: integer, description: "This and the next two are those of a load, a compaction or a masked copy." }
            total-bytes: { type: integer }
            rows: { type: integer }
            uncertain: { type: integer, description: "Of the skipped files, those whose rows may have been deleted. Absent if there are none." }
            warning: { type: string, description: What to do about uncertain skips. }
            bad-rows: { type: integer, description: "How many were left out, if any." }
            failed: { type: integer, description: "How many files a schedule's load has set aside, if any." }
            notes:
              description: The first 100 bad rows, and what else a user should know. As private as the error.
              type: array
              items: { type: string }
            request:
              description: What a load was asked to do, while it reads its files.
              type: object
              required: [replace, branch, files]
              properties:
                replace: { type: boolean }
                branch: { type: string }
                files: { type: integer }
                sources: { $ref: "#/components/schemas/Strings", description: The first 20 files. As private as the error. }
            snapshot-id: { type: integer, format: int64, description: "Once it is done, unless it skipped every file." }
            written-files: { type: integer, description: This and the rest are a compaction's. They replace `files`. }
            written-bytes: { type: integer }
            removed-delete-files: { type: integer }
            merged-manifests: { type: integer }
            written-manifests: { type: integer }
            groups: { type: integer }
            done-groups: { type: integer }
            cancelled-groups: { type: integer, description: "Given up for a writer's change, and planned again." }
            failed-groups: { type: integer }
            trino-query: { type: string, description: "Its id, if Trino rewrote the files." }
    PathPage:
      type: object
      required: [paths]
      properties:
        paths: { type: array, items: { type: string } }
        next-page-token: { $ref: "#/components/schemas/NextPageToken" }
    PathList:
      type: object
      required: [files, paths]
      properties:
        files: { type: integer }
        paths: { type: array, items: { type: string }, description: The first 100. }
    JobPage:
      type: object
      required: [jobs]
      properties:
        next-page-token: { $ref: "#/components/schemas/NextPageToken" }
        jobs: { type: array, items: { $ref: "#/components/schemas/Job" } }
