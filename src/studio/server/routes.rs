//! The addresses that the server answers, and who may ask.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::header::{self, HeaderName};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::disk::Disk;
use crate::cancellation::Cancellation;
use crate::diagnostic::{Error, Result};
use crate::eval::thread_pool;
use crate::limits;
use crate::scenario::Texts;
use crate::service::Service;
use crate::studio::page;
use crate::studio::requests::{answer, line};

/// A browser keeps unsaved edits by port, so the same one is taken each time that it is free.
const USUAL_PORT: u16 = 7493;

const OLD_ADDRESS: &str = "The studio has a new address each time that it starts. Open the one that `sizeup studio` printed last. \
                           Your unsaved edits will be there.";

const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:; \
         connect-src 'self'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];

pub struct Server {
    listener: TcpListener,
    studio: Arc<Studio>,
}

struct Studio {
    port: u16,
    secret: String,
    page: String,
    disk: Disk,
    service: Service,
    threads: usize,
}

impl Server {
    pub fn bind(scenario: &Path, port: Option<u16>) -> Result<Self> {
        let (disk, page) = (Disk::of(scenario)?, page::served()?);
        let bind = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let started = || {
            let listener = port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind)?;
            let mut secret = [0; 16];
            getrandom::fill(&mut secret).map_err(|cause| io::Error::other(cause.to_string()))?;
            let (port, secret) = (listener.local_addr()?.port(), format!("{:032x}", u128::from_le_bytes(secret)));
            let (service, threads) = (Service::default(), rayon::current_num_threads());
            io::Result::Ok(Self { listener, studio: Arc::new(Studio { port, secret, page, disk, service, threads }) })
        };
        started().map_err(|cause| Error::new(format!("cannot start the studio: {cause}")).hint("try another `--port`"))
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.studio.port, self.studio.secret)
    }

    /// Until the program is stopped.
    pub fn serve(self) -> Result<()> {
        let Self { listener, studio } = self;
        let path = |end: &str| format!("/{}/{end}", studio.secret);
        let router = Router::new()
            .route(&path(""), get(async |State(studio): State<Arc<Studio>>| Html(studio.page.clone())))
            .route(&path("open"), post(async |State(studio): State<Arc<Studio>>| reply(studio.disk.open())))
            .route(
                &path("stamp"),
                post(async |State(studio): State<Arc<Studio>>| reply(Ok(json!(studio.disk.stamp())))),
            )
            .route(&path("save"), post(save))
            .route(&path("ask"), post(ask))
            .fallback((StatusCode::NOT_FOUND, OLD_ADDRESS))
            .layer(DefaultBodyLimit::max(limits::STUDIO_REQUEST_BYTES))
            .layer(middleware::from_fn_with_state(Arc::clone(&studio), admit))
            .with_state(studio);
        let served = || {
            listener.set_nonblocking(true)?;
            tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
                let listener =
                    axum::serve::ListenerExt::tap_io(tokio::net::TcpListener::from_std(listener)?, |stream| {
                        // Or the last piece of a reply would wait for the first to be acknowledged.
                        let _ = stream.set_nodelay(true);
                    });
                axum::serve(listener, router).await
            })
        };
        served().map_err(|cause| Error::new(format!("the studio stopped: {cause}")))
    }
}

/// A page from elsewhere names its own origin, and one that was led here by its own name names that as the host.
async fn admit(State(studio): State<Arc<Studio>>, request: Request, next: Next) -> Response {
    let is_own = |scheme: &str, value: &HeaderValue| {
        ["127.0.0.1", "localhost"].iter().any(|host| *value == format!("{scheme}{host}:{}", studio.port))
    };
    let headers = request.headers();
    if !headers.get(header::HOST).is_some_and(|host| is_own("", host))
        || !headers.get_all(header::ORIGIN).iter().all(|origin| is_own("http://", origin))
    {
        return StatusCode::FORBIDDEN.into_response();
    }
    (HEADERS, next.run(request).await).into_response()
}

fn reply(answer: Result<Value>) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], line(answer.map(|answer| json!({ "answer": answer }))))
        .into_response()
}

#[derive(Deserialize)]
struct Saving {
    files: Texts,
    saved: Texts,
}

async fn save(State(studio): State<Arc<Studio>>, Json(Saving { files, saved }): Json<Saving>) -> Response {
    reply(studio.disk.save(&files, &saved).map(|changed| json!({ "changed_on_disk": changed })))
}

/// The reply is streamed. When the page hangs up the stream is dropped, which cancels the work.
async fn ask(State(studio): State<Arc<Studio>>, request: Bytes) -> Response {
    let (sender, mut lines) = tokio::sync::mpsc::unbounded_channel::<String>();
    let watched = sender.clone();
    let cancellation = Cancellation::when(move || watched.is_closed());
    let send = move |line: String| drop(sender.send(line + "\n"));
    // With threads of its own, a quick request never queues behind a long one.
    std::thread::spawn(move || match thread_pool(Some(studio.threads)) {
        Ok(pool) => pool.install(|| answer(&request, &studio.service, cancellation, send)),
        Err(error) => send(line(Err::<(), _>(error))),
    });
    let lines =
        futures_util::stream::poll_fn(move |context| lines.poll_recv(context).map(|line| line.map(io::Result::Ok)));
    ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response()
}
