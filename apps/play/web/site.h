/* Play on a page. Every tab shows the one session. */
#ifndef MARATHON_APPS_PLAY_WEB_SITE_H
#define MARATHON_APPS_PLAY_WEB_SITE_H

#include "apps/play/session.h"

/* Prints the page's URL, and serves until a signal. Port 0 is any that is free. */
bool site_serve(struct session *session, int port, struct error *error);

#endif
