# shellcheck shell=bash
# The release that later versions must stay compatible with. Source this from the repository's root.

release_commit=b7cf5a8

# Sets release_source to a folder that holds the release's files, unpacking them from git the first time.
unpack_release() {
  release_source=$(realpath -m "${CARGO_TARGET_DIR:-target}/release-$release_commit")
  [ ! -d "$release_source" ] || return 0
  if ! git cat-file -e "$release_commit^{commit}" 2>/dev/null; then
    echo "This needs the release's commit, $release_commit, in the git history." >&2
    return 1
  fi
  mkdir -p "$release_source.partial"
  git archive "$release_commit" | tar -x -C "$release_source.partial"
  mv "$release_source.partial" "$release_source"
}
