//! What every part may use, and what knows nothing of them.

mod clock;
pub mod gzip;
pub mod health;
pub mod limits;
pub mod metrics;
pub mod paging;
pub mod policy;
mod reads;
mod refusal;
pub mod settings;
pub mod site;
mod tasks;
pub mod text;
mod workers;

pub use clock::{Clock, ManualClock, SteadyMs};
pub use reads::Reads;
pub use refusal::Refusal;
pub use tasks::Tasks;
pub use workers::Workers;

pub type Result<T, E = deepsix_protocol::Fault> = std::result::Result<T, E>;
