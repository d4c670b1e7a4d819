# Written by `crd2sdk init`, and yours to edit. In the repository's settings, under Actions, turn on
# "Allow GitHub Actions to create and approve pull requests".
name: Bump beacon

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

concurrency: bump-beacon

jobs:
  bump:
    runs-on: ubuntu-latest
    env:
      SDK: "beacon"
      CONFIG: "crd2sdk.yaml"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - name: Install crd2sdk
        run: go install github.com/crd2sdk/crd2sdk/cmd/crd2sdk@latest
      - name: Bump
        id: bump
        run: |
          crd2sdk bump --config "$CONFIG" --format markdown > "$RUNNER_TEMP/entry.md"
          if [ -n "$(git status --porcelain)" ]; then
            echo "changed=true" >> "$GITHUB_OUTPUT"
          fi
      - name: Build the Go SDK
        if: steps.bump.outputs.changed == 'true'
        working-directory: "sdk"
        run: go build -mod=mod ./...
      - name: Commit
        if: steps.bump.outputs.changed == 'true'
        run: |
          git switch --force-create "crd2sdk/$SDK"
          git add --all
          git -c user.name="github-actions[bot]" -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
            commit --message "Release $SDK $(sed -n '1s/^## //p' "$RUNNER_TEMP/entry.md")"
      - name: Open a pull request
        if: steps.bump.outputs.changed == 'true'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          branch="crd2sdk/$SDK"
          # Push only news, so that reviews of an open pull request stand.
          if ! git fetch origin "$branch" || ! git diff --quiet FETCH_HEAD HEAD; then
            git push --force origin "$branch"
          fi
          # GitHub refuses a body of more than 65,536 characters; the changelog has all of it.
          head -c 65000 "$RUNNER_TEMP/entry.md" > "$RUNNER_TEMP/body.md"
          title="$(git log -1 --format=%s)"
          number="$(gh pr list --head "$branch" --state open --json number --jq '.[0].number // empty')"
          if [ -n "$number" ]; then
            gh pr edit "$number" --title "$title" --body-file "$RUNNER_TEMP/body.md"
          else
            gh pr create --head "$branch" --title "$title" --body-file "$RUNNER_TEMP/body.md"
          fi
