//! The page of an op, a dialect, a pass or any other record, and the list of each kind.

mod article;
mod description;
mod excerpt;
mod generated;
mod loading;
mod page;
mod parts;
mod pass;
mod sections;
mod usage;

pub use article::Article;
pub use loading::load;
pub use page::page;
