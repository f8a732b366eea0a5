#include "cli/daemon/systemd.h"

#include "base/files.h"
#include "base/process/log.h"

#include <errno.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

static bool send_datagram(const char *path, const char *message)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t len = strlen(path);
    if (len >= sizeof address.sun_path) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(address.sun_path, path, len + 1);
    if (path[0] == '@') /* an abstract name */
        address.sun_path[0] = '\0';
    SCOPED(close) int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    return fd >= 0 && sendto(fd, message, strlen(message), 0, (const struct sockaddr *)&address,
                             (socklen_t)(offsetof(struct sockaddr_un, sun_path) + len)) >= 0;
}

void systemd_notify_ready(void)
{
    const char *path = getenv("NOTIFY_SOCKET");
    if (path && !send_datagram(path, "READY=1"))
        log_event(LOG_WARNING, "systemd was not told that the daemon is ready", LOG_TEXT("socket", path),
                  LOG_TEXT("error", strerror(errno)));
}
