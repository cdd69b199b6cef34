//! What `GET /site` takes from the settings.

use deepsix_protocol::http::{Provider, Site};
use pulldown_cmark::{CowStr, Event, Options, Parser, Tag, TagEnd};
use url::{ParseError, Url};

use super::settings::{Settings, read_text};

/// The error names the key.
pub fn describe_site(settings: &Settings) -> Result<Site, String> {
    let Settings { site, accounts, oidc, .. } = settings;
    let providers = oidc
        .iter()
        .map(|(id, provider)| Provider::new(id.clone(), provider.name.as_ref().unwrap_or(id).clone(), provider.admits));
    let mut described = Site::new(site.name.trim().into(), accounts.sign_up, accounts.guests, providers.collect());
    described.contact.clone_from(&site.contact);
    if let Some(path) = &site.about_file {
        let markdown = read_text(path).map_err(|cause| format!("`site.about_file` {}: {cause}", path.display()))?;
        described.about = Some(to_html(&markdown));
    }
    Ok(described)
}

/// Raw HTML stays text. An image becomes a link, since the page loads nothing from elsewhere.
fn to_html(markdown: &str) -> String {
    let events =
        Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH).map(|event| match event {
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
            Event::Start(
                Tag::Link { link_type, dest_url, title, id } | Tag::Image { link_type, dest_url, title, id },
            ) => {
                let dest_url = if is_safe_link(&dest_url) { dest_url } else { CowStr::from("") };
                Event::Start(Tag::Link { link_type, dest_url, title, id })
            }
            Event::End(TagEnd::Image) => Event::End(TagEnd::Link),
            other => other,
        });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

fn is_safe_link(target: &str) -> bool {
    match Url::parse(target) {
        Ok(url) => ["http", "https", "mailto", "tel"].contains(&url.scheme()),
        Err(error) => error == ParseError::RelativeUrlWithoutBase,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_is_rendered_and_nothing_in_it_can_run() {
        for (markdown, html) in [
            ("# Club\n*Fridays*", "<h1>Club</h1>\n<p><em>Fridays</em></p>"),
            ("[a](https://a.test) [b](#/help)", r##"<p><a href="https://a.test">a</a> <a href="#/help">b</a></p>"##),
            ("<us@a.test>", r#"<p><a href="mailto:us@a.test">us@a.test</a></p>"#),
            ("![logo](https://a.test/l.png)", r#"<p><a href="https://a.test/l.png">logo</a></p>"#),
            ("<script>x()</script>", "<p>&lt;script&gt;x()&lt;/script&gt;</p>"),
            ("a <img onerror=x>", "<p>a &lt;img onerror=x&gt;</p>"),
            ("[a](JavaScript:x) [b](<java\tscript:x>)", r#"<p><a href="">a</a> <a href="">b</a></p>"#),
        ] {
            assert_eq!(to_html(markdown).trim_end(), html);
        }
    }
}
