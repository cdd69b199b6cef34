//! Imports run one way: between the workspace's crates, and between the server's folders.
#![allow(clippy::unwrap_used)]

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

// Each may import only from those before it, so there can be no circle.
const CRATES: [&str; 9] = ["rules", "protocol", "client", "referee", "bots", "store", "server", "load", "deepsix"];
const FOLDERS: [&str; 10] =
    ["base", "bus", "matches", "reviews", "accounts", "lobby", "contests", "moderation", "api", "node"];

fn server() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap().to_str().unwrap().into()
}

fn read_toml(path: &Path) -> toml::Table {
    fs::read_to_string(path).unwrap().parse().unwrap()
}

/// The name after each `crate::`, and `super` for a path that climbs out of a module `depth` below the root.
fn top_level_names(tokens: TokenStream, depth: usize, found: &mut BTreeSet<String>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let is = |place: usize, text: &str| tokens.get(place).is_some_and(|token| token.to_string() == text);
    for (place, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => {
                let is_module = group.delimiter() == Delimiter::Brace && place >= 2 && is(place - 2, "mod");
                top_level_names(group.stream(), depth + usize::from(is_module), found);
            }
            TokenTree::Ident(word) if word == "crate" && is(place + 1, ":") => match &tokens[place + 3] {
                TokenTree::Group(list) => {
                    let items: Vec<_> = list.stream().into_iter().map(|token| token.to_string()).collect();
                    found.extend(items.split(|token| token == ",").filter_map(|item| item.first().cloned()));
                }
                name => found.extend([name.to_string()]),
            },
            TokenTree::Ident(word) if word == "super" && (0..depth).all(|step| is(place + 3 * step, "super")) => {
                found.insert("super".into());
            }
            _ => {}
        }
    }
}

fn imports_of(source: &str, depth: usize) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    top_level_names(source.parse().unwrap(), depth, &mut found);
    found
}

fn check_folder(folder: &Path, depth: usize, allowed: &[&str]) {
    for path in entries(folder) {
        if path.is_dir() {
            check_folder(&path, depth + 1, allowed);
            continue;
        }
        let depth = if name_of(&path) == "mod.rs" { depth } else { depth + 1 };
        for name in imports_of(&fs::read_to_string(&path).unwrap(), depth) {
            assert!(
                allowed.contains(&&*name),
                "{} imports from `{name}`, and may only from {allowed:?}",
                path.display()
            );
        }
    }
}

#[test]
fn the_servers_folders_import_only_from_those_before_them() {
    let source = server().join("src");
    let present: BTreeSet<_> = entries(&source).iter().map(|path| name_of(path)).collect();
    assert_eq!(present, FOLDERS.into_iter().chain(["lib.rs"]).map(String::from).collect());
    for (place, folder) in FOLDERS.iter().enumerate() {
        check_folder(&source.join(folder), 1, &FOLDERS[..=place]);
    }
}

#[test]
fn every_way_of_naming_another_folder_is_seen() {
    let seen = |source, depth| imports_of(source, depth).into_iter().collect::<Vec<_>>();
    assert_eq!(seen("use crate::{api::{a, b}, node::Node};", 2), ["api", "node"]);
    assert_eq!(seen("pub(crate) fn f() { println!(\"{}\", crate::lobby::X); }", 2), ["lobby"]);
    assert_eq!(seen("use super::super::node::Node;", 2), ["super"]);
    assert_eq!(seen("use super::node::Node;", 1), ["super"]);
    assert!(seen("use super::Lobby; mod tests { use super::super::Lobby; } // crate::node", 2).is_empty());
}

#[test]
fn the_crates_depend_only_on_those_before_them() {
    let crates = server().parent().unwrap();
    let present: BTreeSet<_> = entries(crates).iter().map(|path| name_of(path)).collect();
    assert_eq!(present, CRATES.map(String::from).into());
    for (place, name) in CRATES.iter().enumerate() {
        let manifest = read_toml(&crates.join(name).join("Cargo.toml"));
        let tables = ["dependencies", "dev-dependencies"].into_iter().filter_map(|table| manifest.get(table));
        let dependencies = tables.flat_map(|table| table.as_table().unwrap().keys());
        for ours in dependencies.filter_map(|dependency| dependency.strip_prefix("deepsix-")) {
            assert!(CRATES[..place].contains(&ours), "{name} depends on {ours}");
        }
    }
}

#[test]
fn the_referee_needs_no_runtime_and_no_database() {
    let lock = read_toml(&server().join("../../Cargo.lock"));
    let mut dependencies = BTreeMap::<&str, Vec<&str>>::new();
    for package in lock["package"].as_array().unwrap() {
        let listed = package.get("dependencies").into_iter().flat_map(|list| list.as_array().unwrap());
        let names = listed.map(|entry| entry.as_str().unwrap().split(' ').next().unwrap());
        dependencies.entry(package["name"].as_str().unwrap()).or_default().extend(names);
    }
    let needs_io = |root| {
        let mut reached = BTreeSet::new();
        let mut next = vec![root];
        while let Some(name) = next.pop() {
            if reached.insert(name) {
                next.extend(&dependencies[name]);
            }
        }
        ["tokio", "sqlx"].map(|name| reached.contains(name))
    };
    assert_eq!(needs_io("deepsix-store"), [true, true]);
    assert_eq!(needs_io("deepsix-referee"), [false, false]);
}
