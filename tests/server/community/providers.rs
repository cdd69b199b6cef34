//! OpenID Connect. In a cluster each step goes to the other node.

use tokio::net::TcpListener;

use super::*;

on_every_backend!(a_guest_becomes_an_account_that_retention_spares, an_account_links_confirms_and_unlinks);
on!([sqlite, postgres]: a_flow_takes_only_its_own_true_answer, a_provider_admits_by_its_claim_while_sign_up_is_closed);
on!([sqlite]: a_provider_that_hangs_delays_nobody_else, a_reset_password_unlinks_all_but_the_founding_identity);

struct Site {
    world: World,
    provider: Provider,
}

impl Site {
    async fn start(backend: Backend) -> Site {
        let provider = Provider::start().await;
        let world = World::with(backend, |settings| {
            provider.add_to(settings, "school");
            settings.retention.interval = "20ms".parse().unwrap();
        })
        .await;
        Site { world, provider }
    }

    fn http(&self, user: Option<&User>) -> Http {
        let http = Http::new(self.world.address());
        user.map_or(http.clone(), |user| http.by(user))
    }

    /// Begins a flow, and returns the body of its callback.
    async fn visit(&self, user: Option<&User>, purpose: &str, claims: Value) -> Value {
        let form = json!({"provider": "school", "purpose": purpose, "password": PASSWORD});
        self.provider.answer(&self.http(user).ok("POST", "/oidc/flows", form).await, claims)
    }

    /// The callback's outcome or its reason, and all of its answer.
    async fn call_back(&self, user: Option<&User>, callback: &Value) -> (String, Value) {
        let (_, answer) = self.http(user).call("POST", "/oidc/callbacks", callback.clone()).await;
        (text(answer.get("outcome").unwrap_or(&answer["reason"])).into(), answer)
    }

    async fn outcome(&self, user: Option<&User>, purpose: &str, claims: Value) -> String {
        self.call_back(user, &self.visit(user, purpose, claims).await).await.0
    }
}

async fn a_guest_becomes_an_account_that_retention_spares(backend: Backend) {
    let site = Site::start(backend).await;
    let world = &site.world;
    let mut duel = Duel::in_room(world, json!({})).await;
    duel.resign(0).await;
    let guest = duel.seats.map(|seat| seat.user)[0].clone();
    world.http().account("Bo").await;

    let callback =
        site.visit(None, "sign_in", json!({"sub": "1", "preferred_username": "ada", "email": "a@school.test"})).await;
    let form = |name: &str| json!({"flow": callback["flow"], "name": name});
    assert_eq!(site.http(None).reason("POST", "/oidc/accounts", form("Ada")).await, "401 no_such_flow");
    assert_eq!(site.call_back(None, &callback).await.1, json!({"outcome": "new", "suggested_name": "ada"}));
    assert_eq!(site.http(Some(&guest)).reason("POST", "/oidc/accounts", form("Bo")).await, "409 name_taken");
    let session = site.http(Some(&guest)).ok("POST", "/oidc/accounts", form("Ada")).await;
    assert_eq!(session["player"], json!({"id": guest.id, "name": "Ada", "guest": false, "bot": false}));
    assert_eq!(site.http(None).reason("POST", "/oidc/accounts", form("Cy")).await, "401 no_such_flow");
    assert_eq!(each(&world.http().by(&guest).get("/players/Ada/matches").await["matches"], "id"), json!([duel.id]));
    assert_eq!(
        world.http().error("POST", "/tokens", json!({"name": "Ada", "password": ""})).await,
        "401 bad_credentials"
    );
    // The guest's own token has shown the provider nothing.
    assert_eq!(world.http().by(&guest).reason("DELETE", "/me", NONE).await, "401 confirmation_needed");

    assert_eq!(site.outcome(None, "sign_in", json!({"sub": "2", "email": "a@school.test"})).await, "new");
    world.advance(400 * DAY);
    for (table, left) in [("players", 2), ("flows", 0)] {
        eventually(table, async || world.database.count(&format!("SELECT count(*) FROM {table}")).await <= left).await;
    }
    let afresh = json!({"sub": "1", "auth_time": world.now() / 1000});
    let (outcome, answer) = site.call_back(None, &site.visit(None, "sign_in", afresh).await).await;
    assert_eq!((&*outcome, &answer["session"]["player"]), ("signed_in", &session["player"]));

    let ada = User::of(&answer["session"]);
    let identity =
        format!("/me/identities/{}", text(&world.http().by(&ada).get("/me/credentials").await["identities"][0]["id"]));
    assert_eq!(world.http().by(&ada).reason("DELETE", &identity, NONE).await, "400 last_credential");
    world.advance(300);
    assert_eq!(world.http().by(&ada).reason("DELETE", "/me", NONE).await, "401 confirmation_needed");
    assert_eq!(site.outcome(Some(&ada), "confirm", json!({"sub": "2"})).await, "wrong_identity");
    let now = world.now() / 1000;
    for stale in [json!({"sub": "1"}), json!({"sub": "1", "auth_time": now - 300})] {
        assert_eq!(site.outcome(Some(&ada), "confirm", stale.clone()).await, "provider_refused");
        let (_, answer) = site.call_back(None, &site.visit(None, "sign_in", stale).await).await;
        assert_eq!(
            world.http().by(&User::of(&answer["session"])).reason("DELETE", "/me", NONE).await,
            "401 confirmation_needed"
        );
    }
    assert_eq!(site.outcome(Some(&ada), "confirm", json!({"sub": "1", "auth_time": now})).await, "confirmed");
    world.http().by(&ada).ok("DELETE", "/me", NONE).await;
    assert_eq!(site.outcome(None, "sign_in", json!({"sub": "1"})).await, "new");
}

async fn an_account_links_confirms_and_unlinks(backend: Backend) {
    let site = Site::start(backend).await;
    let [ada, bo] = [site.world.http().account("Ada").await, site.world.http().account("Bo").await];
    let unproven = json!({"provider": "school", "purpose": "link"});
    assert_eq!(site.http(Some(&ada)).error("POST", "/oidc/flows", unproven).await, "401 bad_credentials");
    let adas = site.visit(Some(&ada), "link", json!({"sub": "1"})).await;
    assert_eq!(site.call_back(Some(&bo), &adas).await.0, "no_such_flow");

    assert_eq!(site.outcome(Some(&ada), "link", json!({"sub": "1"})).await, "linked");
    assert_eq!(site.outcome(Some(&ada), "link", json!({"sub": "2"})).await, "identity_taken");
    assert_eq!(site.outcome(Some(&bo), "link", json!({"sub": "1"})).await, "identity_taken");
    admin(&site.world.database, &["ban", "Ada"]).await;
    assert_eq!(site.outcome(None, "sign_in", json!({"sub": "1"})).await, "banned");
    admin(&site.world.database, &["unban", "Ada"]).await;
    assert_eq!(site.outcome(None, "sign_in", json!({"sub": "1"})).await, "signed_in");

    let identity = site.http(Some(&ada)).get("/me/credentials").await["identities"][0].take();
    assert_eq!((&identity["provider"], &identity["issuer"]), (&json!("school"), &json!(site.provider.issuer)));
    let route = format!("/me/identities/{}", text(&identity["id"]));
    assert_eq!(
        site.http(Some(&bo)).reason("DELETE", &route, json!({"password": PASSWORD})).await,
        "404 no_such_identity"
    );
    site.http(Some(&ada)).ok("DELETE", &route, json!({"password": PASSWORD})).await;
    assert_eq!(site.outcome(None, "sign_in", json!({"sub": "1"})).await, "new");
}

async fn a_flow_takes_only_its_own_true_answer(backend: Backend) {
    let site = Site::start(backend).await;
    for wrong in [
        json!({"aud": "another"}),
        json!({"iss": "http://127.0.0.1:1"}),
        json!({"nonce": "old"}),
        json!({"exp": 1}),
        json!({"sub": "a\0"}),
    ] {
        let mut claims = json!({"sub": "1"});
        claims.as_object_mut().unwrap().extend(wrong.as_object().unwrap().clone());
        assert_eq!(site.outcome(None, "sign_in", claims).await, "provider_refused", "{wrong}");
    }
    let [one, mut other] = [
        site.visit(None, "sign_in", json!({"sub": "1"})).await,
        site.visit(None, "sign_in", json!({"sub": "1"})).await,
    ];
    other["state"] = one["state"].clone();
    assert_eq!(site.call_back(None, &other).await.0, "no_such_flow");
    assert_eq!([site.call_back(None, &one).await.0, site.call_back(None, &one).await.0], ["new", "no_such_flow"]);

    let mut mixed_up = site.visit(None, "sign_in", json!({"sub": "1"})).await;
    mixed_up["iss"] = json!("https://another.test");
    assert_eq!(site.call_back(None, &mixed_up).await.0, "no_such_flow");

    let late = site.visit(None, "sign_in", json!({"sub": "1"})).await;
    site.world.advance(600);
    assert_eq!(site.call_back(None, &late).await.0, "no_such_flow");
    assert_eq!(
        site.http(None).reason("POST", "/oidc/flows", json!({"provider": "other"})).await,
        "404 no_such_provider"
    );
}

async fn a_provider_admits_by_its_claim_while_sign_up_is_closed(backend: Backend) {
    let mut site = Site::start(backend).await;
    site.world.settings.accounts.sign_up = SignUp::Closed;
    site.world.restart().await;
    assert_eq!(site.outcome(None, "sign_in", json!({"sub": "1"})).await, "sign_up_closed");

    let school = site.provider.add_to(&mut site.world.settings, "school");
    (school.admits, school.claim, school.claim_values) = (true, Some("hd".into()), vec!["school.test".into()]);
    site.world.restart().await;
    let callback = site.visit(None, "sign_in", json!({"sub": "1", "hd": "school.test"})).await;
    assert_eq!(site.call_back(None, &callback).await.0, "new");
    site.http(None).ok("POST", "/oidc/accounts", json!({"flow": callback["flow"], "name": "Ada"})).await;
    for claims in [json!({"sub": "2"}), json!({"sub": "1", "hd": "elsewhere.test"})] {
        assert_eq!(site.outcome(None, "sign_in", claims).await, "claim_missing");
    }
}

async fn a_provider_that_hangs_delays_nobody_else(backend: Backend) {
    let mut site = Site::start(backend).await;
    let silent = TcpListener::bind("127.0.0.1:0").await.unwrap();
    site.provider.add_to(&mut site.world.settings, "silent").issuer =
        format!("http://{}", silent.local_addr().unwrap());
    site.world.settings.limits.provider_timeout = "1h".parse().unwrap();
    site.world.restart().await;

    let http = site.world.http();
    let waiting = tokio::spawn(async move { http.reason("POST", "/oidc/flows", json!({"provider": "silent"})).await });
    let asked = within("the provider to be asked", silent.accept()).await.unwrap();
    site.world.account("Ada").await;
    assert_eq!(site.outcome(None, "sign_in", json!({"sub": "1"})).await, "new");
    assert!(!waiting.is_finished());
    drop(asked);
    assert_eq!(waiting.await.unwrap(), "503 provider_down");
}

async fn a_reset_password_unlinks_all_but_the_founding_identity(backend: Backend) {
    let mut site = Site::start(backend).await;
    site.provider.add_to(&mut site.world.settings, "school").reauthenticates = false;
    site.world.restart().await;
    let callback = site.visit(None, "sign_in", json!({"sub": "founder"})).await;
    site.call_back(None, &callback).await;
    let ada =
        User::of(&site.http(None).ok("POST", "/oidc/accounts", json!({"flow": callback["flow"], "name": "Ada"})).await);
    assert_eq!(site.outcome(Some(&ada), "confirm", json!({"sub": "founder"})).await, "confirmed");
    let bo = site.world.http().account("Bo").await;
    assert_eq!(site.outcome(Some(&bo), "link", json!({"sub": "thief"})).await, "linked");

    for (name, subject, outcome) in [("Ada", "founder", "signed_in"), ("Bo", "thief", "new")] {
        admin(&site.world.database, &["reset-password", name]).await;
        assert_eq!(site.outcome(None, "sign_in", json!({"sub": subject})).await, outcome);
    }
}
