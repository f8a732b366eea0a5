#include "catalog/digest.h"

#include "base/arena.h"

bool digest_of(enum digest_kind kind, struct slice text, int64_t *digest, struct error *err)
{
    const char tag = (char)kind;
    struct sha256 hash;
    if (!sha256_fingerprint((struct slice[]){{&tag, 1}, text}, 2, &hash, err))
        return false;
    uint64_t bits = 0;
    for (size_t i = 0; i < sizeof bits; i++)
        bits = bits << 8 | hash.bytes[i];
    *digest = (int64_t)bits;
    return true;
}

bool digests_add(struct arena *arena, struct digests *digests, enum digest_kind kind, struct slice text,
                 struct error *err)
{
    int64_t digest;
    return digest_of(kind, text, &digest, err) && array_append(arena, digests, digest, err);
}
