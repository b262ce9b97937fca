#include "apps/web/server.h"

#include "base/bytes.h"
#include "base/clock.h"
#include "base/memory.h"

#include <civetweb.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_BODY_SIZE = 1 << 20, SIGNAL_OF_WORK = SIGUSR1 };

/* A call on its way from one of the library's threads, whose stacks are small, to the caller's. */
struct job {
    const struct web_route *route;
    const json_t *request;
    json_t *reply;
    struct error error;
    bool done;
};

struct server {
    const struct web_site *site;
    pthread_t caller;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct job *job; /* NULL while none waits */
    bool stopping;
};

static int send_text(struct mg_connection *connection, int status, const char *type,
                     const char *text)
{
    size_t size = strlen(text);
    mg_printf(connection,
              "HTTP/1.1 %d %s\r\n"
              "Content-Type: %s; charset=utf-8\r\n"
              "Content-Length: %zu\r\n"
              "Cache-Control: no-store\r\n"
              "X-Content-Type-Options: nosniff\r\n"
              "Content-Security-Policy: default-src 'self'; img-src 'self' data:; "
              "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'\r\n"
              "Connection: close\r\n\r\n",
              status, mg_get_response_code_text(connection, status), type, size);
    mg_write(connection, text, size);
    return status;
}

/* Takes the reference. */
static int send_json(struct mg_connection *connection, int status, json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    send_text(connection, status, "application/json", text ? text : "{}");
    free(text);
    json_decref(value);
    return status;
}

static int send_error(struct mg_connection *connection, int status, const char *message)
{
    return send_json(connection, status, json_pack("{s:s}", "error", message));
}

static const char *type_of_path(const char *path)
{
    static const char *const types[][2] = {
        {".js", "text/javascript"},
        {".css", "text/css"},
        {".svg", "image/svg+xml"},
        {".json", "application/json"},
    };
    const char *extension = strrchr(path, '.');
    for (int i = 0; extension && i < COUNT_OF(types); i++)
        if (strcmp(extension, types[i][0]) == 0)
            return types[i][1];
    return "text/html";
}

/* Any port will do, since a tunnel may change it. */
static bool names_loopback(const char *host)
{
    size_t length = strcspn(host, ":");
    return length == strlen("localhost") &&
           (strncasecmp(host, "localhost", length) == 0 || strncmp(host, "127.0.0.1", length) == 0);
}

static bool is_from_own_page(const struct mg_connection *connection)
{
    static const char scheme[] = "http://";
    const char *host = mg_get_header(connection, "Host");
    const char *origin = mg_get_header(connection, "Origin");
    if (!host || !names_loopback(host))
        return false;
    return !origin || (strncmp(origin, scheme, strlen(scheme)) == 0 &&
                       strcasecmp(origin + strlen(scheme), host) == 0);
}

/* NULL unless the body is JSON of a modest size. */
static json_t *read_body(struct mg_connection *connection)
{
    struct bytes body = {0};
    char block[4096];
    int size = 0;
    while (body.size <= MAX_BODY_SIZE && (size = mg_read(connection, block, sizeof block)) > 0)
        bytes_put(&body, block, (size_t)size);
    json_t *value = NULL;
    if (body.size > 0 && body.size <= MAX_BODY_SIZE)
        value = json_loadb((const char *)body.data, body.size, 0, NULL);
    bytes_free(&body);
    return value;
}

static void hand_over(struct server *server, struct job *job)
{
    pthread_mutex_lock(&server->lock);
    while (server->job && !server->stopping)
        pthread_cond_wait(&server->changed, &server->lock);
    if (!server->stopping) {
        server->job = job;
        pthread_kill(server->caller, SIGNAL_OF_WORK);
    }
    while (!job->done && !server->stopping)
        pthread_cond_wait(&server->changed, &server->lock);
    if (server->job == job)
        server->job = NULL;
    pthread_mutex_unlock(&server->lock);
}

static int answer_call(struct mg_connection *connection, struct server *server,
                       const struct web_route *route)
{
    static const char json_type[] = "application/json";
    const char *type = mg_get_header(connection, "Content-Type");
    if (!type || strncasecmp(type, json_type, strlen(json_type)) != 0)
        return send_error(connection, 415, "send the request as application/json");
    json_t *request = read_body(connection);
    struct job job = {.route = route, .request = request};
    if (!json_is_object(request)) {
        error_set(&job.error, "the request must be a JSON object of at most 1 MB");
    } else if (route->is_concurrent) {
        job.reply = route->handle(server->site->context, request, &job.error);
        job.done = true;
    } else {
        hand_over(server, &job);
    }
    json_decref(request);
    if (job.reply)
        return send_json(connection, 200, job.reply);
    if (!job.done && !job.error.bad_input)
        return send_error(connection, 503, "the server is stopping");
    return send_error(connection, job.error.bad_input ? 400 : 500, job.error.message);
}

static int answer(struct mg_connection *connection)
{
    const struct mg_request_info *request = mg_get_request_info(connection);
    struct server *server = request->user_data;
    const struct web_site *site = server->site;
    const char *path = request->local_uri ? request->local_uri : "";
    if (!is_from_own_page(connection))
        return send_error(connection, 403, "only this server's own page may use it");
    if (strcmp(request->request_method, "GET") == 0) {
        for (int i = 0; i < site->asset_count; i++)
            if (strcmp(path, site->assets[i].path) == 0)
                return send_text(connection, 200, type_of_path(path), site->assets[i].text);
        if (strcmp(path, "/favicon.ico") == 0)
            return send_text(connection, 204, "text/plain", "");
    }
    if (strcmp(request->request_method, "POST") == 0)
        for (int i = 0; i < site->route_count; i++)
            if (strcmp(path, site->routes[i].path) == 0)
                return answer_call(connection, server, &site->routes[i]);
    return send_error(connection, 404, "there is no such page or call");
}

static void run_jobs(struct server *server, const sigset_t *signals)
{
    for (bool stopping = false; !stopping;) {
        int number = 0;
        stopping = sigwait(signals, &number) != 0 || number != SIGNAL_OF_WORK;
        pthread_mutex_lock(&server->lock);
        struct job *job = server->job;
        if (job) {
            job->reply = job->route->handle(server->site->context, job->request, &job->error);
            job->done = true;
        }
        server->job = NULL;
        server->stopping = stopping;
        pthread_cond_broadcast(&server->changed);
        pthread_mutex_unlock(&server->lock);
    }
}

static void *knock(void *port)
{
    char message[128];
    clock_sleep(0.02);
    mg_close_connection(mg_connect_client("127.0.0.1", *(int *)port, 0, message, sizeof message));
    return NULL;
}

/* The library's listener sleeps for two seconds at a time, unless a connection wakes it. */
static void stop_listening(struct mg_context *context, int port)
{
    pthread_t knocker;
    bool knocks = pthread_create(&knocker, NULL, knock, &port) == 0;
    mg_stop(context);
    if (knocks)
        pthread_join(knocker, NULL);
}

static bool listen_and_serve(struct server *server, const sigset_t *signals, struct error *error)
{
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%d", server->site->port);
    /* Browsers open spare connections, and each holds a thread until it times out. */
    const char *options[] = {"listening_ports",    address, "num_threads", "16", "tcp_nodelay", "1",
                             "request_timeout_ms", "10000", NULL};
    struct mg_callbacks callbacks = {.begin_request = answer};
    struct mg_context *context = mg_start(&callbacks, server, options);
    if (!context)
        return error_fail(error, "cannot listen on %s; choose another --port, or 0 for a free one",
                          address);
    struct mg_server_port port = {0};
    mg_get_server_ports(context, 1, &port);
    printf("http://127.0.0.1:%d/\n", port.port);
    fflush(stdout);
    fputs("Open that address in a browser. Ctrl-C stops the server.\n", stderr);
    run_jobs(server, signals);
    stop_listening(context, port.port);
    return true;
}

bool web_serve(const struct web_site *site, struct error *error)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGNAL_OF_WORK};
    sigset_t signals;
    sigset_t before;
    sigemptyset(&signals);
    for (int i = 0; i < COUNT_OF(numbers); i++)
        sigaddset(&signals, numbers[i]);
    pthread_sigmask(SIG_BLOCK, &signals, &before);
    struct server server = {.site = site,
                            .caller = pthread_self(),
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .changed = PTHREAD_COND_INITIALIZER};
    mg_init_library(0);
    bool served = listen_and_serve(&server, &signals, error);
    mg_exit_library();
    /* A signal that came during the stop would otherwise end the process now. */
    while (sigtimedwait(&signals, NULL, &(struct timespec){0}) > 0)
        continue;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return served;
}
