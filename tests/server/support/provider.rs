//! A stand-in for an OpenID Connect provider, which signs whatever claims a test puts in a code. The browser's tests
//! use a real one.

use std::collections::HashMap;

use axum::{
    Json, Router,
    routing::{get, post},
};
use data_encoding::BASE64URL_NOPAD;
use deepsix_server::settings::{self, Secret, Settings};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

use super::{Value, json};

const SECRET: &str = "a secret that is long enough for HS256";

pub struct Provider {
    pub issuer: String,
    _serving: AbortOnDropHandle<()>,
}

impl Provider {
    pub async fn start() -> Provider {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let issuer = format!("http://{}", listener.local_addr().unwrap());
        let metadata = json!({
            "issuer": issuer, "authorization_endpoint": format!("{issuer}/auth"), "token_endpoint": format!("{issuer}/token"),
            "jwks_uri": format!("{issuer}/keys"), "response_types_supported": ["code"], "subject_types_supported": ["public"],
            "id_token_signing_alg_values_supported": ["HS256"],
        });
        let routes = Router::new()
            .route("/.well-known/openid-configuration", get(Json(metadata)))
            .route("/keys", get(Json(json!({"keys": []}))))
            .route("/token", post(redeem));
        let serving = tokio::spawn(async { axum::serve(listener, routes).await.unwrap() });
        Provider { issuer, _serving: AbortOnDropHandle::new(serving) }
    }

    pub fn add_to<'a>(&self, settings: &'a mut Settings, id: &str) -> &'a mut settings::Provider {
        settings.site.url = Some("http://localhost/".into());
        let provider = settings.oidc.entry(id.into()).or_default();
        provider.issuer.clone_from(&self.issuer);
        provider.client_id = "deepsix".into();
        provider.client_secret = Some(Secret::new(SECRET));
        provider
    }

    /// The body of the callback that answers this flow, with these claims in place of the right ones.
    pub fn answer(&self, flow: &Value, claims: Value) -> Value {
        let url: url::Url = flow["url"].as_str().unwrap().parse().unwrap();
        let asked: HashMap<_, _> = url.query_pairs().collect();
        let mut all =
            json!({"iss": self.issuer, "aud": "deepsix", "nonce": asked["nonce"], "iat": 0, "exp": 1_i64 << 35});
        all.as_object_mut().unwrap().extend(claims.as_object().unwrap().clone());
        json!({"flow": flow["flow"], "state": asked["state"], "code": BASE64URL_NOPAD.encode(all.to_string().as_bytes())})
    }
}

async fn redeem(form: String) -> Json<Value> {
    let form: HashMap<_, _> = url::form_urlencoded::parse(form.as_bytes()).collect();
    let signed = format!("{}.{}", BASE64URL_NOPAD.encode(br#"{"alg":"HS256"}"#), form["code"]);
    let signature = Hmac::<Sha256>::new_from_slice(SECRET.as_bytes()).unwrap().chain_update(&signed).finalize();
    let id_token = format!("{signed}.{}", BASE64URL_NOPAD.encode(&signature.into_bytes()));
    Json(json!({"access_token": "unused", "token_type": "bearer", "id_token": id_token}))
}
