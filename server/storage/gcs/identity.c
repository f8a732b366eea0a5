#include "storage/gcs/identity.h"

#include "base/json/read.h"
#include "base/text_file.h"
#include "storage/gcs/assertion.h"
#include "storage/oauth.h"

#include <unistd.h>

#define TOKEN_URL "https://oauth2.googleapis.com/token"

/* What a credentials document asks us to send. */
struct grant {
    const char *url;
    struct oauth_field fields[6];
};

static bool read_service_account(struct arena *arena, const json_t *document, struct grant *grant,
                                 struct error *err)
{
    struct service_account account = {.token_url = TOKEN_URL};
    if (!json_get_string(document, "client_email", REQUIRED, &account.email, err) ||
        !json_get_string(document, "private_key", REQUIRED, &account.private_key, err) ||
        !json_get_string(document, "private_key_id", OPTIONAL, &account.key_id, err) ||
        !json_get_string(document, "token_uri", OPTIONAL, &account.token_url, err))
        return false;
    const char *assertion = service_account_assertion(arena, &account, clock_now_ms(), err);
    *grant = (struct grant){
        account.token_url,
        {{"grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"},
         {"assertion", assertion, .is_secret = true}},
    };
    return assertion != NULL;
}

/* What `gcloud auth application-default login` leaves. */
static bool read_user(struct arena *arena, const json_t *document, struct grant *grant, struct error *err)
{
    (void)arena;
    const char *url = TOKEN_URL, *id, *secret, *refresh_token;
    if (!json_get_string(document, "client_id", REQUIRED, &id, err) ||
        !json_get_string(document, "client_secret", REQUIRED, &secret, err) ||
        !json_get_string(document, "refresh_token", REQUIRED, &refresh_token, err) ||
        !json_get_string(document, "token_uri", OPTIONAL, &url, err))
        return false;
    *grant = (struct grant){
        url,
        {{"grant_type", "refresh_token"},
         {"client_id", id},
         {"client_secret", secret, .is_secret = true},
         {"refresh_token", refresh_token, .is_secret = true}},
    };
    return true;
}

/* Workload identity federation: another platform keeps its own token in a file, and Google exchanges it. */
static bool read_external_account(struct arena *arena, const json_t *document, struct grant *grant,
                                  struct error *err)
{
    const json_t *source = json_member(document, "credential_source");
    const char *path = json_string_value(json_member(source, "file"));
    if (!path || json_member(json_member(source, "format"), "subject_token_field_name") ||
        json_member(document, "service_account_impersonation_url"))
        return fail(
            err, ERR_BAD_REQUEST,
            "an external_account is supported only with a token in a text file, and no impersonation");

    const char *url, *audience, *type, *subject;
    if (!json_get_string(document, "token_url", REQUIRED, &url, err) ||
        !json_get_string(document, "audience", REQUIRED, &audience, err) ||
        !json_get_string(document, "subject_token_type", REQUIRED, &type, err) ||
        !(subject = text_file_read(arena, path, err)))
        return false;
    *grant = (struct grant){
        url,
        {{"grant_type", OAUTH_TOKEN_EXCHANGE},
         {"audience", audience},
         {"scope", GOOGLE_SCOPE},
         {"requested_token_type", OAUTH_ACCESS_TOKEN},
         {"subject_token_type", type},
         {"subject_token", subject, .is_secret = true}},
    };
    return true;
}

static const struct document_type {
    const char *name;
    bool (*read)(struct arena *arena, const json_t *document, struct grant *grant, struct error *err);
    bool names_a_file; /* which a setting must not: whoever made it could have any local file sent out */
} document_types[] = {
    {"service_account", read_service_account},
    {"authorized_user", read_user},
    {"external_account", read_external_account, .names_a_file = true},
};

enum origin {
    FROM_SETTINGS,
    FROM_FILE,
};

static bool read_document(struct arena *arena, const char *text, enum origin origin, struct grant *grant,
                          struct error *err)
{
    const json_t *document = json_parse(arena, slice_of(text), err);
    if (!document && !error_blames_request(err))
        return false;
    const char *name = json_string_value(json_member(document, "type"));
    if (!name) /* in place of the parser's message, which could quote the key */
        return fail(err, ERR_BAD_REQUEST, "it is not the JSON of Google credentials");

    for (size_t i = 0; i < COUNT_OF(document_types); i++) {
        const struct document_type *type = &document_types[i];
        if (!text_equals(name, type->name))
            continue;
        if (type->names_a_file && origin == FROM_SETTINGS)
            return fail(err, ERR_BAD_REQUEST, "an %s can only come from GOOGLE_APPLICATION_CREDENTIALS",
                        type->name);
        return type->read(arena, document, grant, err);
    }
    return fail(err, ERR_BAD_REQUEST, "its type is not service_account, authorized_user or external_account");
}

static bool read_setting(struct arena *arena, const char *text, struct grant *grant, struct error *err)
{
    return read_document(arena, text, FROM_SETTINGS, grant, err) ||
           fail_within(err, "Invalid gcs.credentials-json");
}

static bool read_file(struct arena *arena, const char *path, struct grant *grant, struct error *err)
{
    const char *text = text_file_read(arena, path, err);
    if (text && read_document(arena, text, FROM_FILE, grant, err))
        return true;
    err->kind = ERR_UNAVAILABLE;
    return fail_within(err, "the credentials in %s are unusable", path);
}

bool google_identity_check(const struct google_identity *identity, struct error *err)
{
    if (!identity->document)
        return true;
    SCOPED(arena_free) struct arena *scratch = arena_new(NULL, err);
    struct grant grant;
    return scratch && read_setting(scratch, identity->document, &grant, err);
}

/* Leaves `*path` NULL if there is none. */
static bool find_file(const struct google_identity *identity, struct arena *arena, const char **path,
                      struct error *err)
{
    *path = identity->document_file;
    if (*path || (!identity->gcloud_folder && !identity->home))
        return true;
    const char *usual = arena_printf(arena, err, "%s%s/application_default_credentials.json",
                                     identity->gcloud_folder ? identity->gcloud_folder : identity->home,
                                     identity->gcloud_folder ? "" : "/.config/gcloud");
    if (usual && access(usual, F_OK) == 0)
        *path = usual;
    return usual != NULL;
}

static bool ask_platform(const struct google_identity *identity, struct arena *arena,
                         struct deadline deadline, struct credential *token, struct error *err)
{
    if (identity->avoids_metadata && slice_is_nocase(slice_of(identity->avoids_metadata), "true"))
        return fail(err, ERR_UNAVAILABLE, "NO_GCE_CHECK forbids asking the metadata server");
    struct oauth_request request = {
        .issuer = "the metadata server",
        .url =
            arena_printf(arena, err, "http://%s/computeMetadata/v1/instance/service-accounts/default/token",
                         identity->metadata_host),
        .platform_header = {"Metadata-Flavor", "Google"},
    };
    return request.url && oauth_fetch(identity->http, arena, &request, deadline, token, err);
}

bool google_identity_fetch(void *context, struct arena *arena, struct deadline deadline,
                           struct credential *token, struct error *err)
{
    const struct google_identity *identity = context;
    const char *path = NULL;
    if (!identity->document && !find_file(identity, arena, &path, err))
        return false;
    if (!identity->document && !path)
        return ask_platform(identity, arena, deadline, token, err) ||
               fail_within(err, "no credentials in gcs.credentials-json or GOOGLE_APPLICATION_CREDENTIALS");

    struct grant grant;
    if (!(path ? read_file(arena, path, &grant, err) : read_setting(arena, identity->document, &grant, err)))
        return false;
    struct oauth_request request = {"Google's token service", grant.url, grant.fields,
                                    COUNT_OF(grant.fields)};
    return oauth_fetch(identity->http, arena, &request, deadline, token, err);
}
