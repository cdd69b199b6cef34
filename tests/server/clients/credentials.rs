//! The client crate's calls for getting in and staying in.

use deepsix_client::Api;
use deepsix_protocol::{
    CredentialId, FaultReason, SignUp,
    http::{Callback, Credentials, FlowRequest, KeyRequest, ProviderRegistration, Recovery, Registration},
};

use crate::support::*;

pub fn api_of(world: &World, user: &User) -> Api {
    Api::new(&world.address().to_string()).unwrap().with_token(user.token.as_str())
}

async fn world_and_ada() -> (World, Api) {
    let world = World::start(Backend::Sqlite).await;
    let ada = api_of(&world, &world.http().account("Ada").await);
    (world, ada)
}

#[tokio::test]
async fn the_site_says_that_it_takes_an_invite() {
    let world = World::with(Backend::Sqlite, |settings| settings.accounts.sign_up = SignUp::Invite).await;
    let api = Api::new(&world.address().to_string()).unwrap();
    assert_eq!(api.site().await.unwrap().sign_up, SignUp::Invite);
    let mut account = Registration::new("Ada", PASSWORD);
    assert_eq!(api.register(&account).await.err().unwrap().reason(), Some(FaultReason::InviteNeeded));
    account.invite = Some(world.moderation().await.invite(&by_shell(), 1, None).await.unwrap().code);
    assert_eq!(api.register(&account).await.unwrap().player.name, "Ada");
}

#[tokio::test]
async fn a_recovery_code_sets_a_new_password() {
    let (_world, ada) = world_and_ada().await;
    let code = ada.create_recovery_code(Some(PASSWORD)).await.unwrap();
    assert!(ada.credentials().await.unwrap().recovery_code);
    let ada = ada.with_token(ada.recover(&Recovery::new("Ada", code, "another password")).await.unwrap().token);
    assert!(!ada.credentials().await.unwrap().recovery_code);
}

#[tokio::test]
async fn keys_and_sessions_are_listed_and_ended() {
    let (_world, ada) = world_and_ada().await;
    let key = ada.create_key(&KeyRequest::new("my bot", Some(PASSWORD.into()))).await.unwrap();
    assert_eq!(ada.keys().await.unwrap(), [ada.key(key.id).await.unwrap()]);
    let program = ada.with_token(key.token);
    assert_eq!(program.me().await.unwrap().player.name, "Ada");
    assert_eq!(program.export().await.unwrap_err().reason(), Some(FaultReason::KeyNotAllowed));
    ada.revoke_key(key.id).await.unwrap();
    assert!(program.me().await.is_err());

    let elsewhere = ada.with_token(ada.sign_in(&Credentials::new("Ada", PASSWORD)).await.unwrap().token);
    let other = ada.sessions().await.unwrap().into_iter().find(|session| !session.current).unwrap();
    ada.end_session(other.id).await.unwrap();
    assert!(elsewhere.me().await.is_err());
}

#[tokio::test]
async fn each_step_with_a_provider_reaches_its_route() {
    let (_world, ada) = world_and_ada().await;
    let refusals = [
        ada.begin_flow(&FlowRequest::new("school")).await.err(),
        ada.answer_flow(&Callback::new("flow", "code", "state")).await.err(),
        ada.register_from_flow(&ProviderRegistration::new("flow", "Bo")).await.err(),
        ada.unlink(CredentialId::random(), Some(PASSWORD)).await.err(),
    ];
    assert_eq!(
        refusals.map(|refusal| refusal.unwrap().reason().unwrap().name()),
        ["no_such_provider", "no_such_flow", "no_such_flow", "no_such_identity"]
    );
}

#[tokio::test]
async fn the_chunks_of_an_export_make_one_file() {
    let (_world, ada) = world_and_ada().await;
    let mut export = ada.export().await.unwrap();
    let mut file = Vec::new();
    while let Some(chunk) = export.chunk().await.unwrap() {
        file.extend(chunk);
    }
    assert_eq!(serde_json::from_slice::<Value>(&file).unwrap()["player"]["name"], "Ada");
}
