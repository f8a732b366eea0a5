/* For a unit of Type=notify. The protocol is one datagram, so the daemon does not link libsystemd for it. */
#pragma once

/* Does nothing unless NOTIFY_SOCKET is set. A failure is logged, since the daemon can serve all the same. */
void systemd_notify_ready(void);
