# Puts the changes to the Rust API of your committed bindings on each pull request.
# Copy this file to .github/workflows/, and set the three values under `env`.
#
# A pull request is untrusted. None of its code is run, the report is only ever handled as a file,
# and every value reaches a script through the environment.
name: API report

on: pull_request

permissions:
  contents: read
  pull-requests: write

env:
  # A generated crate's folder, or a generated .rs file.
  BINDINGS: opencl
  CLBIND_REPOSITORY: <clbind's repository>
  CLBIND_COMMIT: <a full commit hash>

jobs:
  report:
    runs-on: ubuntu-latest
    steps:
      # Before any checkout, so that the pull request cannot configure cargo.
      - name: Install clbind
        run: |
          cargo install --locked --git "$CLBIND_REPOSITORY" --rev "$CLBIND_COMMIT" clbind

      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
          persist-credentials: false

      - uses: actions/checkout@v4
        with:
          path: proposed
          persist-credentials: false

      - name: Compare
        run: |
          clbind diff "base/$BINDINGS" "proposed/$BINDINGS" --format markdown > report.md
          # A report that is cut could end inside code, so a long one is left out whole.
          if [ "$(wc -c < report.md)" -le 60000 ]; then
            cp report.md comment.md
          else
            echo "The report is too long to show. It is the artifact api-report of this run." > comment.md
            printf '\n' >> comment.md
            tail -n 1 report.md >> comment.md
          fi
          cat comment.md >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        with:
          name: api-report
          path: report.md

      # The token of a fork's pull request cannot write. Its report is in the summary of the run.
      - name: Comment
        if: github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          gh pr comment "$NUMBER" --repo "$GITHUB_REPOSITORY" --body-file comment.md \
            --edit-last --create-if-none
