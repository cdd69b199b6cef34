use std::net::SocketAddr;

use reqwest::{Client, Method, RequestBuilder};
use serde_json::{Value, json};

use super::TIMEOUT;

pub const PASSWORD: &str = "correct horse";

#[derive(Debug, Clone, Default)]
pub struct User {
    pub id: String,
    pub name: String,
    pub token: String,
}

impl User {
    pub fn of(session: &Value) -> User {
        let text = |value: &Value| value.as_str().unwrap_or_else(|| panic!("not a session: {session}")).to_owned();
        User {
            id: text(&session["player"]["id"]),
            name: text(&session["player"]["name"]),
            token: text(&session["token"]),
        }
    }
}

/// Speaks plain JSON, so that tests see the wire and not the client crate's reading of it.
#[derive(Clone)]
pub struct Http {
    pub address: SocketAddr,
    token: Option<String>,
    forwarded_for: Option<String>,
}

impl Http {
    pub fn new(address: SocketAddr) -> Http {
        Http { address, token: None, forwarded_for: None }
    }

    pub fn by(&self, user: &User) -> Http {
        Http { token: Some(user.token.clone()), ..self.clone() }
    }

    pub fn forwarded_for(&self, address: &str) -> Http {
        Http { forwarded_for: Some(address.into()), ..self.clone() }
    }

    /// `path` is from the root.
    pub fn request(&self, method: &str, path: &str) -> RequestBuilder {
        static CLIENT: std::sync::LazyLock<Client> = std::sync::LazyLock::new(|| {
            #[allow(deprecated)]
            let _ = rustls::crypto::ring::default_provider().install_default();
            // No pool: each test has a runtime of its own.
            Client::builder().no_proxy().pool_max_idle_per_host(0).timeout(TIMEOUT).build().unwrap()
        });
        let mut request =
            CLIENT.request(Method::from_bytes(method.as_bytes()).unwrap(), format!("http://{}{path}", self.address));
        if let Some(token) = &self.token {
            request = request.bearer_auth(token);
        }
        if let Some(address) = &self.forwarded_for {
            request = request.header("x-forwarded-for", address);
        }
        request
    }

    /// `path` is under the API's prefix, and a null body is none.
    pub async fn call(&self, method: &str, path: &str, body: Value) -> (u16, Value) {
        let request = self.request(method, &format!("/api/v1{path}"));
        let response = if body.is_null() { request } else { request.json(&body) }.send().await.unwrap();
        (response.status().as_u16(), response.json().await.unwrap_or(Value::Null))
    }

    pub async fn ok(&self, method: &str, path: &str, body: Value) -> Value {
        let (status, answer) = self.call(method, path, body).await;
        assert!(status < 300, "{method} {path}: {answer}");
        answer
    }

    /// The status and the code, like `404 not_found`.
    pub async fn error(&self, method: &str, path: &str, body: Value) -> String {
        let (status, answer) = self.call(method, path, body).await;
        format!("{status} {}", answer["code"].as_str().unwrap_or_default())
    }

    /// The status and the reason, like `403 outranked`.
    pub async fn reason(&self, method: &str, path: &str, body: Value) -> String {
        let (status, answer) = self.call(method, path, body).await;
        format!("{status} {}", answer["reason"].as_str().unwrap_or_default())
    }

    pub async fn get(&self, path: &str) -> Value {
        self.ok("GET", path, Value::Null).await
    }

    /// That list from all the pages of a route. `path` ends in a query.
    pub async fn all_pages(&self, path: &str, list: &str) -> Vec<Value> {
        let mut rows = Vec::new();
        let mut cursor = json!("");
        while let Some(next) = cursor.as_str() {
            let mut page = self.get(&format!("{path}&cursor={next}")).await;
            rows.append(page[list].as_array_mut().unwrap());
            cursor = page["next"].take();
        }
        rows
    }

    /// `path` is from the root.
    pub async fn text(&self, path: &str) -> String {
        self.request("GET", path).send().await.unwrap().text().await.unwrap()
    }

    pub async fn guest(&self) -> User {
        User::of(&self.ok("POST", "/guests", Value::Null).await)
    }

    pub async fn account(&self, name: &str) -> User {
        User::of(&self.ok("POST", "/accounts", json!({"name": name, "password": PASSWORD})).await)
    }
}
