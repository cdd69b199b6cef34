//! One spell of service, from taking a lease to an outage or a shutdown: its parts, wired together, and its jobs.
//!
//! Recovery has no path of its own: the node is dropped whole, and a new one starts as after a restart.

mod heartbeat;
mod ladder;
mod lease;
mod pairing;
mod peers;
mod process;
mod reach;
mod reconcile;
mod retention;
mod rewind;
mod rota;
mod sent_lists;
mod server;
mod upkeep;

use std::{num::NonZeroU8, sync::Arc, time::Duration};

use deepsix_store::{NodeId, Store};
use process::Process;
pub use server::{Server, StartError};
use tokio::{sync::oneshot, time::timeout};

use crate::{
    accounts::{AccountSettings, Accounts, Archive, Profiles},
    api::Services,
    base::{Result, Tasks, health::Health},
    bus::{Bus, Hub, Nats},
    contests::{
        Contests,
        tournaments::{Director, TournamentLimits, Tournaments},
    },
    lobby::{Layouts, Lobby, LobbySettings, Origins, Overview},
    matches::{Journal, MatchSettings, Matches, Phrases, Registry},
    moderation::Moderation,
    reviews::Reviews,
};

/// A small ladder is right before anyone can read it. A large one goes on catching up beside play.
const WAIT_FOR_THE_LADDER: Duration = Duration::from_millis(500);

struct Node {
    id: NodeId,
    process: Arc<Process>,
    store: Store,
    health: Arc<Health>,
    services: Arc<Services>,
}

impl Node {
    /// A node whose lease has just been taken.
    fn new(id: NodeId, process: Arc<Process>, store: Store, nats: Option<Arc<Nats>>) -> Arc<Node> {
        let health = Arc::new(Health::new(store.clone(), process.clock.clone()));
        let services = Arc::new(wire_up(id, &process, &store, &health, nats));
        Arc::new(Node { id, process, store, health, services })
    }

    /// Picks up what earlier nodes left, calls `ready`, and serves. Returns why it can't go on.
    async fn serve(self: &Arc<Node>, ready: impl FnOnce()) -> String {
        let Services { accounts, matches, reviews, lobby, contests, tournaments, moderation, bus, tasks, .. } =
            &*self.services;
        let Process { settings, clock, modes, .. } = &*self.process;
        let starting = async {
            let (caught_up, ladder_is_right) = oneshot::channel();
            if let Some(nats) = &bus.nats {
                tasks.spawn(sent_lists::run(Arc::clone(self), Arc::clone(nats)));
            }
            tasks.spawn(ladder::run(contests.clone(), settings.timing.sweep.0, caught_up));
            bus.note_site_status(self.store.read().await?.site_status().await?);
            matches.accept_forwarded_commands().await?;
            lobby.drop_stranded_tickets().await?;
            let _ = timeout(WAIT_FOR_THE_LADDER, ladder_is_right).await;
            let mut director = Director::new(tournaments.clone(), Arc::clone(modes), Arc::clone(&self.health));
            // If it fails, the director's first round tries again.
            let _ = director.keep_schedule().await;
            let running = matches.adopt_at_start().await?;
            // No clock runs before its players can come back.
            ready();
            matches.resume_all(&running).await?;
            tasks.spawn(pairing::run(
                lobby.clone(),
                contests.clone(),
                Arc::clone(&self.health),
                settings.timing.pairing,
            ));
            tasks.spawn(director.run(settings.timing.sweep.0));
            if let Some(percent) = NonZeroU8::new(settings.reviews.background_percent) {
                tasks.spawn(reviews.clone().work_through_queue(percent, settings.timing.sweep.0));
            }
            tasks.spawn(upkeep::run(Arc::clone(self)));
            tasks.spawn(reconcile::run(Arc::clone(self)));
            tasks.spawn(retention::run(
                self.store.clone(),
                moderation.clone(),
                clock.clone(),
                settings.retention.clone(),
            ));
            accounts.add_missing_skeletons().await;
            std::future::pending::<Result<()>>().await
        };
        tokio::select! {
            cause = heartbeat::run(self) => cause,
            Err(fault) = starting => fault.message,
        }
    }

    /// Logs it if the store lacks what this node, which has stopped, last showed its sockets.
    async fn look_back(&self) {
        let (facts, _) = self.services.bus.hub.shown_since(0);
        if let Ok(Some(loss)) = rewind::find_loss(&mut self.store.dedicated(), &facts).await {
            self.health.note_rewind(&loss);
        }
    }
}

/// Builds each part from those below it, and starts the tasks that they rely on.
fn wire_up(id: NodeId, process: &Process, store: &Store, health: &Arc<Health>, nats: Option<Arc<Nats>>) -> Services {
    let Process { settings, policy, clock, rates, passwords, reads, .. } = process;
    let limits = &settings.limits;
    let tasks = Tasks::default();

    let (hub, serving_spectators) = Hub::new(limits.spectator_queue.get() as usize, clock.clone());
    tasks.spawn(serving_spectators);
    let bus = Bus::new(hub, nats);

    let (journal, writing) = Journal::new(store.dedicated(), settings);
    tasks.spawn(writing);
    let matches = Arc::new(Matches::new(
        id,
        store.clone(),
        bus.clone(),
        clock.clone(),
        Arc::clone(health),
        tasks.clone(),
        journal,
        Registry::new(settings),
        process.layout_workers.clone(),
        process.computer_workers.clone(),
        reads.clone(),
        MatchSettings {
            matches_per_player: limits.matches_per_player,
            claim_grace_ms: settings.timing.claim_grace.as_millis().try_into().unwrap_or(i64::MAX),
        },
    ));

    let accounts = Accounts::new(
        store.clone(),
        bus.clone(),
        clock.clone(),
        passwords.clone(),
        rates.accounts.clone(),
        Arc::clone(&process.sign_up),
        Arc::clone(&process.providers),
        AccountSettings {
            token_lifetime: settings.retention.tokens,
            tokens_per_player: limits.tokens_per_player,
            keys_per_player: limits.keys_per_player,
            blocks_per_player: limits.blocks_per_player,
            follows_per_player: limits.follows_per_player,
        },
    );

    let layouts = Layouts::new(process.layout_workers.clone(), rates.layouts.clone());
    let lobby = Lobby::new(
        store.clone(),
        bus.clone(),
        clock.clone(),
        Arc::clone(&matches),
        layouts.clone(),
        Origins::new(store.clone(), settings.fair_play.address_secret.clone()),
        rates.code_guesses.clone(),
        rates.challenges.clone(),
        LobbySettings {
            tickets_per_wave: limits.tickets_per_wave,
            pairs_per_wave: limits.pairs_per_wave,
            searcher_silence_ms: limits.searcher_silence.milliseconds(),
            leaving: policy.leaving,
            rated_meetings: policy.rated_meetings,
            rooms_per_player: limits.rooms_per_player,
            challenges_per_player: limits.challenges_per_player,
            challenges_to_player: limits.challenges_to_player,
            decline_cooldown_ms: settings.fair_play.decline_cooldown.milliseconds(),
        },
    );
    let overview = Overview::new(id, store.clone(), bus.clone(), clock.clone(), reads.clone());
    tasks.spawn(overview.clone().report_headcount(settings.timing.heartbeat.0));

    let tournaments = Tournaments::new(
        store.clone(),
        bus.clone(),
        clock.clone(),
        Arc::clone(&matches),
        lobby.clone(),
        layouts.clone(),
        Arc::clone(&process.sign_up),
        rates.code_guesses.clone(),
        rates.tournaments.clone(),
        TournamentLimits {
            on_the_site: limits.tournaments,
            per_organiser: limits.tournaments_per_organiser,
            per_player: limits.tournaments_per_player,
            players_per_arena: limits.players_per_arena,
        },
    );

    let modes = Arc::clone(&process.modes);
    Services {
        profiles: Profiles::new(store.for_readers(), clock.clone(), settings.ladder.active_within),
        archive: Archive::new(store.for_readers(), clock.clone(), reads.clone()),
        phrases: Phrases::new(store.clone(), bus.clone(), rates.phrases.clone()),
        contests: Contests::new(
            store.clone(),
            clock.clone(),
            lobby.clone(),
            modes,
            policy.weekly_points_per_address,
            settings.ladder.clone(),
        ),
        reviews: Reviews::new(
            store.clone(),
            clock.clone(),
            tasks.clone(),
            reads.clone(),
            process.review_workers.clone(),
            rates.reviews.clone(),
        ),
        moderation: Moderation::new(store.clone(), clock.clone(), passwords.clone()),
        reads: reads.clone(),
        accounts,
        layouts,
        lobby,
        overview,
        tournaments,
        matches,
        bus,
        tasks,
    }
}
