//! What happens when processes, disks and networks fail. docs/reliability.md says which test proves which promise.

pub mod chaos;
mod clocks;
mod cluster;
mod damage;
mod failover;
mod hosts;
mod lone;
mod nats;
mod partition;
mod pgbouncer;
mod postgres;
mod refused_writes;
pub mod rig;
mod takeover;
mod versions;
