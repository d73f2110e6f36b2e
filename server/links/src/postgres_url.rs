//! A PostgreSQL URL, made safe to give to sqlx.

use crate::Error;
use url::Url;

/// Those that sqlx reads, beside `options[NAME]`. It would log any other with its value.
const PARAMETERS: &str = "host hostaddr port dbname user password application_name options \
    sslmode sslrootcert sslcert sslkey statement-cache-capacity \
    ssl-mode ssl-root-cert ssl-ca ssl-cert ssl-key";

pub fn without_unknown_parameters(text: &str) -> Result<Url, Error> {
    let mut url = Url::parse(text).map_err(|_| Error::BadUrl)?;
    let pairs: Vec<_> = url.query_pairs().into_owned().collect();
    // After a password's unescaped `/`, `?` or `#`, its parts would pass for a host and a name.
    let names = pairs.iter().map(|(name, _)| &**name);
    if names.chain([url.path()]).chain(url.fragment()).any(|name| name.contains('@')) {
        return Err(Error::BadUrl);
    }
    url.set_query(None);
    for ((name, value), number) in pairs.iter().zip(1..) {
        if name.starts_with("options[") || PARAMETERS.split(' ').any(|known| known == name) {
            url.query_pairs_mut().append_pair(name, value);
        } else {
            // Even its name may be the end of a password that has an `&`.
            tracing::warn!(
                "parameter {number} of the database's URL is ignored: it is none of {PARAMETERS}"
            );
        }
    }
    Ok(url)
}
